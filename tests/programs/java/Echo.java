import java.util.Scanner;

/** Prints "ready", and then each line that it reads. The line "spin" also starts a busy thread. */
public class Echo {
    static volatile long kept;

    static void spin() {
        while (true) {
            kept = kept * 31 + 7;
        }
    }

    public static void main(String[] arguments) {
        Thread busy = new Thread(Echo::spin);
        busy.setDaemon(true);
        Scanner input = new Scanner(System.in);
        System.out.println("ready");
        while (input.hasNextLine()) {
            String line = input.nextLine();
            if (line.equals("spin")) {
                busy.start();
            }
            System.out.println(line);
        }
    }
}

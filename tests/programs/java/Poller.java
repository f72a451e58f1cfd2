/** Wakes the CPU 200 times. */
public class Poller {
    static void poll() throws InterruptedException {
        Thread.sleep(5);
    }

    public static void main(String[] arguments) throws InterruptedException {
        for (int i = 0; i < 200; i++) {
            poll();
        }
    }
}

import java.util.Timer;
import java.util.TimerTask;

/** Wakes the CPU 200 times, and now and then from a thread that waits in the JDK's code alone. */
public class Poller {
    static void poll() throws InterruptedException {
        Thread.sleep(5);
    }

    public static void main(String[] arguments) throws InterruptedException {
        TimerTask nothing = new TimerTask() {
            public void run() {}
        };
        new Timer(true).schedule(nothing, 0, 50);
        for (int i = 0; i < 200; i++) {
            poll();
        }
        // An energy recording reads new code once a second, and cannot once the JVM is gone.
        Thread.sleep(1500);
    }
}

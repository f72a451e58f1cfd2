import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/** Usage: Tour LIBRARY. Threads with long names, JNI both ways, and collections, which it counts. */
public class Tour {
    static native void readZeros();

    static native void callBack();

    static void calledBack() {
        Cpu.repeat(0.3, () -> Cpu.kept = Fib.fib(20));
    }

    static void litter() {
        List<int[]> live = new ArrayList<>();
        for (int i = 0; i < 1_000_000; i++) {
            live.add(new int[4]);
        }
        for (int i = 0; i < 5; i++) {
            System.gc();
        }
        Cpu.kept = live;
    }

    static void inThread(String name, Runnable work) throws InterruptedException {
        Thread thread = new Thread(work, name);
        thread.start();
        thread.join();
    }

    public static void main(String[] arguments) throws InterruptedException {
        System.load(arguments[0]);
        new java.util.Timer("one that runs too briefly for a sample", true);
        inThread("a name that the kernel cuts short", () -> Cpu.repeat(0.4, Tour::readZeros));
        inThread("r\u00e9sum\u00e9 \u65e5\u672c\u8a9e of another worker", Tour::callBack);
        litter();
        long count = 0, ms = 0;
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            count += collector.getCollectionCount();
            ms += collector.getCollectionTime();
        }
        System.out.println(count + " " + ms);
        Thread.sleep(1500);
    }
}

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** Lets the programs run for a known CPU time, however busy the machine is. */
public class Cpu {
    private static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();
    /** Keeps the compiler from dropping work whose result is unused. */
    public static volatile Object kept;

    public static long usedNs() {
        return CLOCK.getCurrentThreadCpuTime();
    }

    public static void repeat(double seconds, Runnable work) {
        for (double endNs = usedNs() + seconds * 1e9; usedNs() < endNs; ) {
            work.run();
        }
    }
}

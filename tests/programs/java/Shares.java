import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Locale;

/**
 * Usage: Shares SECONDS [wait]. Times its own methods, and prints each one's share as JSON. With
 * "wait", it first warms up, prints a line, and waits for one.
 */
public class Shares {
    private static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();
    private static final String[] NAMES = {"logarithms", "hashes", "allocations"};
    private static final long[] spentNs = new long[NAMES.length];
    static volatile Object kept;

    static double logarithms(int count) {
        double sum = 0;
        for (int x = 1; x <= count; x++) {
            sum += Math.sqrt(Math.sqrt(Math.abs(Math.log(x))));
        }
        return sum;
    }

    static long mix(long value) {
        return (value ^ value >>> 29) * 0x9e3779b97f4a7c15L / (value | 3);
    }

    static long hashes(int count) {
        long value = 1;
        for (int i = 0; i < count; i++) {
            value += mix(value + i);
        }
        return value;
    }

    static int allocations(int count) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < count; i++) {
            text.append(Integer.toString(i));
        }
        return text.toString().hashCode();
    }

    static void work(double seconds) {
        long end = CLOCK.getCurrentThreadCpuTime() + (long) (seconds * 1e9);
        for (long before; (before = CLOCK.getCurrentThreadCpuTime()) < end; ) {
            kept = logarithms(500_000);
            long first = CLOCK.getCurrentThreadCpuTime();
            kept = hashes(500_000);
            long second = CLOCK.getCurrentThreadCpuTime();
            kept = allocations(100_000);
            spentNs[0] += first - before;
            spentNs[1] += second - first;
            spentNs[2] += CLOCK.getCurrentThreadCpuTime() - second;
        }
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments.length > 1) {
            work(0.5);
            java.util.Arrays.fill(spentNs, 0);
            System.out.println("ready");
            System.in.read();
        }
        work(Double.parseDouble(arguments[0]));
        double total = spentNs[0] + spentNs[1] + spentNs[2];
        for (int i = 0; i < NAMES.length; i++) {
            System.out.printf(
                    Locale.ROOT, "%s\"Shares.%s\": %.2f", i == 0 ? "{" : ", ", NAMES[i],
                    100 * spentNs[i] / total);
        }
        System.out.println("}");
    }
}

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Usage: Chain SECONDS. Tiny methods that only ever call each other in the order of their names, in
 * every way that Java has. So any frame that a walk skips or invents shows.
 */
public class Chain {
    interface Link {
        long follow(long x);
    }

    static final Link[] LINKS = {x -> d(x), x -> d(x + 1), x -> d(x + 2)};
    static final RuntimeException FAILURE = new RuntimeException();
    static MethodHandle handle;

    static long a(long x) {
        return b(x, 1, 2, 3, 4, 5, 6, 7, 8, 9) + 1;
    }

    static synchronized long b(long x, int i, int j, int k, int l, int m, int n, int o, int p, int q) {
        return c(x + i + j + k + l + m + n + o + p + q) + 1;
    }

    static long c(long x) {
        return LINKS[(int) (x % 3)].follow(x) + 1;
    }

    static long d(long x) {
        try {
            return (long) handle.invokeExact(x);
        } catch (Throwable thrown) {
            return 0;
        }
    }

    static long e(long x) {
        return f(x) + (long) Math.log(x);
    }

    static long f(long x) {
        if (x % 256 == 0) {
            throw FAILURE;
        }
        return System.identityHashCode(LINKS) + x;
    }

    public static void main(String[] arguments) throws Exception {
        MethodType type = MethodType.methodType(long.class, long.class);
        handle = MethodHandles.lookup().findStatic(Chain.class, "e", type);
        for (double endNs = Cpu.usedNs() + Double.parseDouble(arguments[0]) * 1e9; Cpu.usedNs() < endNs; ) {
            for (int x = 0; x < 10_000; x++) {
                a(x);
            }
        }
    }
}

import java.util.function.IntUnaryOperator;

/**
 * Usage: Calls SECONDS. Makes short calls of many kinds, so that samples land in prologues, stubs
 * and adapters. main calls round, and round alone calls each method whose name starts with "via".
 */
public class Calls {
    private static final IntUnaryOperator[] OPERATORS = {x -> x + 1, x -> x * 3, x -> x ^ 5};
    private static final Object[] THINGS = {"text", 1, 2.0, new int[0], OPERATORS[0]};
    private static final RuntimeException FAILURE = new RuntimeException();
    private static final int[] NUMBERS = new int[200];
    private static long sum;

    static int viaRecursion(int n) {
        return n < 2 ? n : viaRecursion(n - 1) + viaRecursion(n - 2);
    }

    static void viaInterfaces(int i) {
        sum += OPERATORS[i % OPERATORS.length].applyAsInt(i);
        Object thing = THINGS[i % THINGS.length];
        sum += thing.hashCode() + (thing instanceof Comparable ? 1 : 0);
        sum += thing instanceof java.io.Serializable ? 1 : 0;
    }

    static void viaMath(int i) {
        sum += (long) (Math.log(i + 1) + Math.sin(i) + Math.sqrt(i));
    }

    static void viaNatives(int i) {
        sum += System.nanoTime() + Runtime.getRuntime().maxMemory();
        System.arraycopy(NUMBERS, 0, NUMBERS, 1, i);
    }

    static long many(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j) {
        return a + b * c + d * e + f * g + h * i + j;
    }

    static void viaStackArguments(int i) {
        sum += many(i, i, i, i, i, i, i, i, i, sum);
    }

    static void fail(int i) {
        if (i % 32 == 0) {
            throw FAILURE;
        }
    }

    static void viaExceptions(int i) {
        try {
            fail(i);
        } catch (RuntimeException failure) {
            sum++;
        }
    }

    static void round() {
        sum += viaRecursion(12);
        for (int i = 0; i < 100; i++) {
            viaInterfaces(i);
            viaMath(i);
            viaNatives(i);
            viaStackArguments(i);
            viaExceptions(i);
        }
    }

    public static void main(String[] arguments) {
        double endNs = Double.parseDouble(arguments[0]) * 1e9 + Cpu.usedNs();
        while (Cpu.usedNs() < endNs) {
            for (int i = 0; i < 10; i++) {
                round();
            }
        }
    }
}

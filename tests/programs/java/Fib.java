/** Usage: Fib SECONDS. Deep, short calls, so that many samples land where a frame is half built. */
public class Fib {
    static int fib(int n) {
        return n < 2 ? n : fib(n - 1) + fib(n - 2);
    }

    public static void main(String[] arguments) {
        double endNs = Double.parseDouble(arguments[0]) * 1e9 + Cpu.usedNs();
        while (Cpu.usedNs() < endNs) {
            Cpu.kept = fib(25);
        }
    }
}

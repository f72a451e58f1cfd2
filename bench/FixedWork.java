/** Usage: FixedWork ROUNDS. The methods of Shares, a fixed number of times. */
public class FixedWork {
    public static void main(String[] arguments) {
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            Shares.kept = Shares.logarithms(500_000);
            Shares.kept = Shares.hashes(500_000);
            Shares.kept = Shares.allocations(100_000);
        }
    }
}

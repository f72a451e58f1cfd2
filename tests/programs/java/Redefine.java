import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;

/**
 * Usage, with itself as an agent: Redefine COUNT. Like Churn, but it has each class replaced and
 * none unloaded, so that the next one's methods take the addresses of the old ones.
 */
public class Redefine {
    private static Instrumentation tool;

    public static void premain(String options, Instrumentation given) {
        tool = given;
    }

    public static void main(String[] arguments) throws Exception {
        for (int i = 0; i < Integer.parseInt(arguments[0]); i++) {
            Class<?> type = Class.forName("Work" + i);
            Runnable work = (Runnable) type.getConstructor().newInstance();
            Thread thread = new Thread(() -> Cpu.repeat(0.12, work), type.getName());
            thread.start();
            thread.join();
            byte[] bytes = type.getResourceAsStream(type.getName() + ".class").readAllBytes();
            tool.redefineClasses(new ClassDefinition(type, bytes));
            for (int k = 0; k < 2; k++) {
                System.gc();
                Thread.sleep(30); // another thread frees the methods, after a collection
            }
        }
    }
}

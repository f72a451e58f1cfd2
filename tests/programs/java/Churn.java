import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/**
 * Usage: Churn FOLDER COUNT. Runs the classes Work0, Work1, ... of that folder one after another and
 * unloads each, so that their code and their methods take each other's addresses. Each is called
 * from a thread of its own name.
 */
public class Churn {
    static void runOnce(URL folder, String name) throws Exception {
        try (URLClassLoader loader = new URLClassLoader(new URL[] {folder})) {
            Runnable work = (Runnable) loader.loadClass(name).getConstructor().newInstance();
            Thread thread = new Thread(() -> Cpu.repeat(0.12, work), name);
            thread.start();
            thread.join();
        }
    }

    public static void main(String[] arguments) throws Exception {
        for (int i = 0; i < Integer.parseInt(arguments[1]); i++) {
            runOnce(Path.of(arguments[0]).toUri().toURL(), "Work" + i);
            System.gc();
            System.gc();
        }
    }
}

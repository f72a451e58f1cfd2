import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;

/** Usage: Loader JAR_OR_FOLDER CLASS ARGUMENT... Runs a class that is not on the class path. */
public class Loader {
    public static void main(String[] arguments) throws Exception {
        URL[] places = {Path.of(arguments[0]).toUri().toURL()};
        Object rest = Arrays.copyOfRange(arguments, 2, arguments.length);
        new URLClassLoader(places)
                .loadClass(arguments[1])
                .getMethod("main", String[].class)
                .invoke(null, rest);
    }
}

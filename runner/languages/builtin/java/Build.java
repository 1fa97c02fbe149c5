import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * Called as: Build WORK SOURCE...
 *
 * Compiles the sources into WORK/.classes, whatever their files are named, and
 * writes the arguments that start the program to WORK/.java-arguments.
 */
public class Build {
    public static void main(String[] args) throws IOException {
        Path work = Path.of(args[0]);
        List<JavaFileObject> sources = new ArrayList<>();
        for (String name : List.of(args).subList(1, args.length)) {
            if (!name.endsWith("/module-info.java")) sources.add(new Source(work, name));
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        List<String> options = new ArrayList<>(List.of("-proc:none", "-encoding", "UTF-8", "-d", work.resolve(".classes").toString(),
                "-cp", work + ":" + System.getenv().getOrDefault("CLASSPATH", work.toString())));
        List<String> start = new ArrayList<>();
        shareFlags(compiler, options, start);

        JavacTask task = (JavacTask) compiler.getTask(null, null, null, options, null, sources);
        List<Candidate> candidates = new ArrayList<>();
        task.addTaskListener(new TaskListener() {
            @Override
            public void finished(TaskEvent event) {
                TypeElement type = event.getTypeElement();
                if (event.getKind() == TaskEvent.Kind.ANALYZE && type != null) findMains(task, type, candidates);
            }
        });
        if (!task.call()) System.exit(1);
        start.add(choose(candidates));
        Files.write(work.resolve(".java-arguments"), start);
    }

    /** Gives the compiler the flags that it knows, and the virtual machine the rest. */
    static void shareFlags(JavaCompiler compiler, List<String> options, List<String> start) {
        int values = 0; // that the last flag still takes, or -1 if the compiler does not know it
        for (String flag : System.getenv().getOrDefault("FLAVIUM_FLAGS", "").split(" ")) {
            if (flag.isEmpty()) continue;
            values = values > 0 && !flag.startsWith("-") ? values - 1 : compiler.isSupportedOption(flag);
            if (values >= 0) options.add(flag);
            if (values < 0 || flag.equals("--enable-preview")) start.add(flag);
        }
    }

    /** A class with a main method. The one with the most merit is started. */
    static class Candidate {
        String name;
        int merit;
    }

    static void findMains(JavacTask task, TypeElement type, List<Candidate> candidates) {
        for (ExecutableElement method : ElementFilter.methodsIn(task.getElements().getAllMembers(type))) {
            String parameters = method.getParameters().isEmpty() ? "" : method.getParameters().get(0).asType().toString();
            boolean takesArguments = method.getParameters().size() == 1 && parameters.startsWith("java.lang.String") && !parameters.equals("java.lang.String");
            if (!method.getSimpleName().contentEquals("main") || !takesArguments && !parameters.isEmpty()) continue;
            Candidate candidate = new Candidate();
            candidate.name = task.getElements().getBinaryName(type).toString();
            candidate.merit = (takesArguments && method.getModifiers().contains(Modifier.STATIC) ? 16 : 0)
                    + (type.getSimpleName().contentEquals("Main") ? 8 : 0)
                    + (method.getEnclosingElement().equals(type) ? 4 : 0)
                    + (type.getNestingKind().isNested() ? 0 : 2)
                    + (type.getModifiers().contains(Modifier.PUBLIC) ? 1 : 0);
            candidates.add(candidate);
        }
        for (TypeElement nested : ElementFilter.typesIn(type.getEnclosedElements())) findMains(task, nested, candidates);
    }

    static String choose(List<Candidate> candidates) {
        if (candidates.isEmpty()) fail("No class has the method public static void main(String[] args). Add it.");
        candidates.sort(Comparator.comparingInt(candidate -> -candidate.merit));
        Candidate best = candidates.get(0);
        for (Candidate other : candidates) {
            if (other.merit == best.merit && !other.name.equals(best.name)) {
                fail("Both " + best.name + " and " + other.name + " have a main method. Name the class that starts your program Main.");
            }
        }
        return best.name;
    }

    static void fail(String message) {
        System.err.println(message);
        System.exit(1);
    }

    /** A source file that may hold a public class of any name. */
    static class Source extends SimpleJavaFileObject {
        final Path file;
        final String name;

        Source(Path work, String name) {
            super(work.resolve(name).toUri(), Kind.SOURCE);
            this.file = work.resolve(name);
            this.name = Path.of(name).normalize().toString();
        }

        @Override
        public String getName() {
            return name;
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return simpleName.endsWith("-info") ? super.isNameCompatible(simpleName, kind) : kind == Kind.SOURCE;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
            return new String(Files.readAllBytes(file), "UTF-8").replaceFirst("^\uFEFF", "");
        }
    }
}

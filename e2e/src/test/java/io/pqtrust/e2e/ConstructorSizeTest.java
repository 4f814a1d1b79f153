package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A class that needs eight collaborators has more than one job. Records are plain data, and exempt unless Spring
 * injects them. This reads the source, so it covers the modules that a plain build leaves out.
 */
class ConstructorSizeTest {
    private static final int MOST_PARAMETERS = 7;

    @Test
    void no_constructor_in_any_module_takes_eight_parameters() throws IOException {
        List<Path> sources = mainSources(Path.of(System.getProperty("pqtrust.checkout")));

        assertThat(sources).anyMatch(file -> file.endsWith("CaService.java"));
        assertThat(oversized(sources)).isEmpty();
    }

    @Test
    void the_check_tells_classes_and_components_from_data(@TempDir Path dir) throws IOException {
        Path source = Files.writeString(dir.resolve("Sample.java"), """
                class Seven {
                    Seven(int a, int b, int c, int d, int e, int f, int g) {}
                    void method(int a, int b, int c, int d, int e, int f, int g, int h) {}
                    class Eight { Eight(int a, int b, int c, int d, int e, int f, int g, int h) {} }
                }
                record Data(int a, int b, int c, int d, int e, int f, int g, int h) { Data {} }
                @Component record Bean(int a, int b, int c, int d, int e, int f, int g, int h) {}
                """);

        assertThat(oversized(List.of(source))).containsExactlyInAnyOrder("Eight", "Bean");
    }

    /** Skips build output, which other modules' tests may be changing. */
    private static List<Path> mainSources(Path directory) throws IOException {
        List<Path> sources = new ArrayList<>();
        try (Stream<Path> entries = Files.list(directory)) {
            for (Path entry : entries.toList()) {
                if (entry.toString().matches(".*/src/main/.*\\.java")) {
                    sources.add(entry);
                } else if (Files.isDirectory(entry)
                        && !entry.getFileName().toString().matches("target|\\..*")) {
                    sources.addAll(mainSources(entry));
                }
            }
        }
        return sources;
    }

    private static List<String> oversized(List<Path> sources) throws IOException {
        List<String> names = new ArrayList<>();
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            var task = (JavacTask)
                    compiler.getTask(null, files, null, null, null, files.getJavaFileObjectsFromPaths(sources));
            new TreeScanner<Void, Void>() {
                @Override
                public Void visitClass(ClassTree type, Void unused) {
                    if (collaborators(type) > MOST_PARAMETERS) {
                        names.add(type.getSimpleName().toString());
                    }
                    return super.visitClass(type, null);
                }
            }.scan(task.parse(), null);
        }
        return names;
    }

    private static long collaborators(ClassTree type) {
        if (type.getKind() == Tree.Kind.RECORD) {
            return type.getModifiers().toString().contains("@Component")
                    ? type.getMembers().stream()
                            .filter(member -> member instanceof VariableTree field
                                    && !field.getModifiers().getFlags().contains(Modifier.STATIC))
                            .count()
                    : 0;
        }
        return type.getMembers().stream()
                .mapToInt(member ->
                        member instanceof MethodTree method && method.getName().contentEquals("<init>")
                                ? method.getParameters().size()
                                : 0)
                .max()
                .orElse(0);
    }
}

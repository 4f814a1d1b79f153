package io.pqtrust.cli.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

/**
 * Each Java sample in the manual compiles alone, with the imports that it shows. Variables that it only uses are declared
 * on the line before it, as in {@code <!-- given: Session alice; Path file -->}.
 */
class JavaSamplesTest {
    private static final Path CHECKOUT =
            Path.of(System.getProperty("pqtrust.checkout")).normalize();
    private static final Pattern SAMPLE =
            Pattern.compile("(?ms)(?:^<!-- given: ([^\n]*) -->\n+)?^```java\n((?:import [^\n]*\n|\n)*)(.*?)^```");

    /** Where the types of the given variables are looked up. The sample itself sees none of these imports. */
    private static final List<String> PACKAGES = List.of(
            "java.io",
            "java.nio.file",
            "java.time",
            "java.util",
            "java.util.function",
            "javax.sql",
            "io.pqtrust.client",
            "io.pqtrust.client.wallet",
            "io.pqtrust.crypto",
            "io.pqtrust.pki.envelope",
            "io.pqtrust.pki.vault",
            "io.pqtrust.pki.x509");

    @Test
    void every_sample_compiles() throws IOException {
        List<JavaFileObject> sources = new ArrayList<>();
        try (Stream<Path> docs = Files.walk(CHECKOUT.resolve("docs"))) {
            for (Path page : Stream.concat(
                            docs, Stream.of(CHECKOUT.resolve("README.md"), CHECKOUT.resolve("examples/README.md")))
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList()) {
                addSamples(CHECKOUT.relativize(page).toString(), Files.readString(page), sources);
            }
        }

        assertThat(sources).hasSizeGreaterThan(10);
        assertThat(errors(sources)).isEmpty();
    }

    @Test
    void a_missing_import_and_a_missing_method_are_both_found() throws IOException {
        List<JavaFileObject> sources = new ArrayList<>();
        addSamples("a.md", """
                <!-- given: Session alice -->
                ```java
                import io.pqtrust.client.Wallet;

                Wallet wallet = alice.wallet();
                LoginToken token = alice.login();
                alice.logOut();
                ```
                """, sources);

        assertThat(errors(sources))
                .satisfiesExactly(
                        error -> assertThat(error).contains("a.md", "class LoginToken"),
                        error -> assertThat(error).contains("logOut"));
    }

    private static void addSamples(String page, String text, List<JavaFileObject> sources) {
        for (MatchResult sample : SAMPLE.matcher(text).results().toList()) {
            assertThat(sample.group(2)).as("the imports in %s", page).doesNotContain("*");
            int number = sources.size();
            sources.add(source(
                    page,
                    "%s import io.pqtrust.pki.x509.Serial; class Given%s { %s; }"
                            .formatted(
                                    PACKAGES.stream()
                                            .map("import %s.*;"::formatted)
                                            .collect(joining()),
                                    number,
                                    Objects.toString(sample.group(1), ""))));
            sources.add(source(
                    page,
                    "%s class Sample%s extends Given%s { void run() throws Exception {%n%s} }"
                            .formatted(sample.group(2), number, number, sample.group(3))));
        }
    }

    private static JavaFileObject source(String page, String code) {
        return SimpleJavaFileObject.forSource(URI.create(page), code);
    }

    private static List<String> errors(List<JavaFileObject> sources) throws IOException {
        var found = new DiagnosticCollector<JavaFileObject>();
        List<String> options = List.of("-proc:none", "-classpath", System.getProperty("java.class.path"));
        ((JavacTask) ToolProvider.getSystemJavaCompiler().getTask(null, null, found, options, null, sources)).analyze();
        return found.getDiagnostics().stream()
                .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
                .map(error -> error.getSource().getName() + ": " + error.getMessage(Locale.ROOT))
                .toList();
    }
}

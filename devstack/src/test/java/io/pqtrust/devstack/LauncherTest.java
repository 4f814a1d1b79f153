package io.pqtrust.devstack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real {@code pqtrust} script in a miniature checkout, where scripts play Java and Maven. */
class LauncherTest {
    private static final String MAVEN = """
            echo build >>builds
            echo chatter
            sleep "${BUILD_SECONDS:-0}"
            [ ! -e broken ] || { echo '[ERROR] a missing semicolon'; exit 1; }
            mkdir -p cli/target/lib && touch cli/target/cli.jar
            """;

    private record Outcome(int status, String out, String err) {}

    @TempDir
    Path dir;

    private Path checkout;

    @BeforeEach
    void layOut() throws IOException {
        checkout = dir.toRealPath().resolve("my checkout");
        write("my checkout/pqtrust", Files.readString(Path.of(System.getProperty("pqtrust.checkout"), "pqtrust")));
        write("my checkout/pom.xml", "<module>cli</module>\n<module>e2e</module>\n");
        write("my checkout/cli/src/main/Main.java", "");
        write("jdk/release", "JAVA_VERSION=\"25.0.1\"\n");
        write("jdk/bin/javac", "");
        write("jdk/bin/java", "#!/bin/sh\neval \"${JAVA_DOES:-}\"\nprintf '%s\\n' \"$PWD\" \"$@\"\n");
        write("bin/mvn", "#!/bin/sh\n" + MAVEN);
        Files.createSymbolicLink(dir.resolve("bin/pqtrust"), Path.of("../my checkout/pqtrust"));
    }

    @Test
    void it_builds_once_and_passes_arguments_through_a_link_from_anywhere() throws IOException {
        Outcome first = run("pqtrust 'a b' '*' ''");
        Outcome second = run("pqtrust 'a b' '*' ''");

        assertThat(first.out().lines())
                .startsWith(dir.toRealPath().toString())
                .contains("-Dpqtrust.checkout=" + checkout)
                .endsWith("-jar", checkout + "/cli/target/cli.jar", "a b", "*", "");
        assertThat(first.err()).contains("Building").doesNotContain("chatter");
        assertThat(second).isEqualTo(new Outcome(0, first.out(), ""));
        assertThat(builds()).hasSize(1);
    }

    @Test
    void what_maven_built_is_rebuilt_only_after_a_change() throws IOException {
        run("cd 'my checkout' && mvn");
        backdateCheckout();
        assertThat(run("pqtrust").err()).isEmpty();

        write("my checkout/cli/src/main/Main.java", "changed");
        assertThat(run("pqtrust").err()).contains("Building");
    }

    @Test
    void two_at_once_share_one_build() throws IOException {
        Outcome both = run("export BUILD_SECONDS=1; pqtrust one & pqtrust two; wait");

        assertThat(both.out().lines()).contains("one", "two");
        assertThat(builds()).hasSize(1);
    }

    @Test
    void a_failed_build_shows_its_errors_and_is_tried_again() throws IOException {
        write("my checkout/broken", "");
        Outcome failed = run("pqtrust");
        Files.delete(checkout.resolve("broken"));

        assertThat(failed.status()).isEqualTo(2);
        assertThat(failed.out()).isEmpty();
        assertThat(failed.err()).contains("a missing semicolon");
        assertThat(run("pqtrust").status()).isZero();
    }

    @Test
    void an_old_jdk_is_refused_with_ways_to_get_a_new_one() throws IOException {
        write("jdk/release", "JAVA_VERSION=\"17.0.9\"\n");

        Outcome outcome = run("pqtrust");

        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains("not a JDK 25", "apt install", "brew install");
    }

    @Test
    void sigint_reaches_a_background_job() throws IOException {
        assertThat(run("JAVA_DOES='kill -INT $$' pqtrust & wait $!").status()).isEqualTo(130);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void an_ascii_locale_is_replaced_by_one_that_can_spell_any_name() throws IOException {
        assertThat(run("LC_ALL=POSIX JAVA_DOES='locale charmap' pqtrust").out()).startsWith("UTF-8\n");
    }

    @Test
    void in_a_release_it_builds_nothing_and_names_the_programs() throws IOException {
        write("my release/bin/pqtrust", Files.readString(checkout.resolve("pqtrust")));
        write("my release/programs/cli.jar", "");
        Path programs = checkout.resolveSibling("my release/programs");

        Outcome outcome = run("'my release/bin/pqtrust' demo");

        assertThat(outcome.out().lines())
                .endsWith("-Dpqtrust.programs=" + programs, "-jar", programs + "/cli.jar", "demo");
        assertThat(outcome.err()).isEmpty();
    }

    @Test
    void classes_are_saved_once_for_each_build_and_the_boot_class_path_is_only_for_commands_that_need_no_service()
            throws IOException {
        run("pqtrust");
        for (String library : List.of("bcprov", "bcutil", "bcpkix")) {
            write("my checkout/cli/target/lib/" + library + "-1.jar", "");
        }
        write("jdk/bin/java", """
      #!/bin/sh
      for word; do case $word in -XX:ArchiveClassesAtExit=*) echo saved | tee -a saves >"${word#*=}" ;; esac; done
      echo "$@"
      """);

        assertThat(run("pqtrust dev").out()).doesNotContain("Shared", "bootclasspath");
        assertThat(run("pqtrust algorithms --issuer root; pqtrust cert verify 01")
                        .out()
                        .lines())
                .hasSize(2)
                .allMatch(line -> line.contains("-XX:SharedArchiveFile=") && !line.contains("bootclasspath"));
        assertThat(Files.readAllLines(dir.resolve("saves"))).hasSize(1);
        assertThat(run("pqtrust inspect a; pqtrust --json cert verify a --offline")
                        .out()
                        .lines())
                .hasSize(2)
                .allMatch(line -> line.contains("-XX:SharedArchiveFile=") && line.contains("bootclasspath"));
        assertThat(Files.readAllLines(dir.resolve("saves"))).hasSize(2);

        run("touch -t 200001010000 'my checkout'/cli/target/*.jsa; pqtrust --help");
        assertThat(Files.readAllLines(dir.resolve("saves"))).hasSize(3);
    }

    private Outcome run(String script) throws IOException {
        Path err = dir.resolve("stderr");
        ProcessBuilder shell = new ProcessBuilder("/bin/sh", "-c", script)
                .directory(dir.toFile())
                .redirectError(err.toFile());
        shell.environment().clear();
        shell.environment().put("PATH", dir.resolve("bin") + ":" + System.getenv("PATH"));
        shell.environment().put("PQTRUST_JAVA_HOME", dir.resolve("jdk").toString());
        Process process = shell.start();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Outcome(process.onExit().join().exitValue(), out, Files.readString(err));
    }

    private List<String> builds() throws IOException {
        return Files.readAllLines(checkout.resolve("builds"));
    }

    private void backdateCheckout() throws IOException {
        FileTime earlier = FileTime.from(Instant.now().minus(Duration.ofHours(1)));
        try (Stream<Path> files = Files.walk(checkout)) {
            for (Path file : files.toList()) {
                Files.setLastModifiedTime(file, earlier);
            }
        }
    }

    private void write(String name, String content) throws IOException {
        PrivateFiles.write(dir.resolve(name), content);
        Files.setPosixFilePermissions(dir.resolve(name), PosixFilePermissions.fromString("rwx------"));
    }
}

package io.pqtrust.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The programs that .ci/compatibility.sh installs. */
final class Tools {
    /** Each tool exits with another status when it cannot compare at all. */
    private static final int BUF_FOUND = 100;

    private static final int OASDIFF_FOUND = 1;

    /** The modules with protobuf files. buf compares an image with one at a time. */
    static final List<String> PROTOBUF = List.of("api", "client");

    private record Ended(int status, String output) {}

    private Tools() {}

    static String protos(String module) {
        return module + "/src/main/proto";
    }

    static String protobufImage(String module) {
        return succeed(
                Release.CHECKOUT,
                Map.of(),
                "buf",
                "build",
                protos(module),
                "--exclude-source-info",
                "-o",
                "-#format=json");
    }

    /** Empty if the workspace's files only add to the release's. */
    static String protobufBreaks(Release release, Path workspace) {
        return PROTOBUF.stream()
                .map(module -> run(
                        workspace,
                        Map.of(),
                        "buf",
                        "breaking",
                        protos(module),
                        "--exclude-imports",
                        "--against",
                        release.protobuf(module)))
                .map(ended -> findings(BUF_FOUND, ended))
                .collect(Collectors.joining());
    }

    /** Empty if the later document only adds to the earlier. */
    static String openApiBreaks(Path earlier, Path later) {
        Path levels = Release.CHECKOUT.resolve("compatibility/src/test/resources/oasdiff-levels.txt");
        return findings(
                OASDIFF_FOUND,
                run(
                        Release.CHECKOUT,
                        Map.of(),
                        "oasdiff",
                        "breaking",
                        earlier,
                        later,
                        "--allow-external-refs=false",
                        "--fail-on=WARN",
                        "--severity-levels",
                        levels));
    }

    static String succeed(Path dir, Map<String, String> environment, Object... command) {
        Ended ended = run(dir, environment, command);
        assertThat(ended.status()).as("%s: %s", command[0], ended.output()).isZero();
        return ended.output();
    }

    private static String findings(int found, Ended ended) {
        assertThat(ended.status()).as(ended.output()).isIn(0, found);
        return ended.status() == 0 ? "" : "breaks: " + ended.output();
    }

    private static Ended run(Path dir, Map<String, String> environment, Object... command) {
        var builder = new ProcessBuilder(Stream.of(command).map(String::valueOf).toList())
                .directory(dir.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().putAll(environment);
        try {
            Process process = builder.start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Ended(process.onExit().join().exitValue(), output);
        } catch (IOException e) {
            throw new UncheckedIOException("`.ci/run compatibility` installs " + command[0], e);
        }
    }
}

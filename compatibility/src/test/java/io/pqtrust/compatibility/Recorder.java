package io.pqtrust.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.Service;
import io.pqtrust.devstack.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** Records the version in pom.xml. Its name keeps it out of every run but that of {@code compatibility/record}. */
class Recorder {
    /** The servers' own files, which the dumps stand in for. */
    private static final String NOT_KEPT = "(postgres|kafka|logs|run)/.*|lock|env|.*\\.database-password";

    @Test
    void record() throws IOException {
        Path kept =
                Release.DIRECTORY.resolve(System.getProperty("release.version").replace("-SNAPSHOT", ""));
        assertThat(Files.notExists(kept) || Boolean.getBoolean("release.replace"))
                .as("%s exists; raise the version, or if that one was never released give --replace", kept)
                .isTrue();
        Path work = PastStack.workDirectory("recording");
        Path state = work.resolve("stack");
        var draft = new Release(work.resolve("release"));
        DataSet data = draft.data();
        Manual manual = Manual.in(Release.CHECKOUT);

        PrivateFiles.write(state.resolve("consortium"), DataSet.CONSORTIUM);
        try (var stack = new PastStack(work, PastStack.WRITTEN)) {
            interfaces(draft, stack, manual);
            History.write(stack, data);
        }
        Outputs outputs = Outputs.observe();
        manual.shown(outputs.jsonFields()).write(draft.jsonFields());
        manual.shown(outputs.metrics()).write(draft.metrics());
        Dumps.take(state, data);
        DataSet.copy(state, data.stack(), NOT_KEPT);
        LabCommand.run(
                0,
                work,
                "simulate",
                "--model",
                "bitcoin",
                "--verify-ms",
                "0.05",
                "--verify-sd-ms",
                "0.003",
                "--runs",
                "10",
                "--save",
                data.file("lab-results.json"));
        Files.writeString(data.dir().resolve("README.txt"), """
                TEST KEYS. Every key, token and password here is public. Never trust this root or use these secrets.
                Written by compatibility/record; see docs/reference/compatibility.md.
                """);

        PrivateFiles.delete(kept);
        DataSet.copy(draft.dir(), kept, ".*/\\.locks/.*");
    }

    private static void interfaces(Release release, PastStack stack, Manual manual) throws IOException {
        for (String module : Tools.PROTOBUF) {
            writeJson(release.protobuf(module), Tools.protobufImage(module));
        }
        for (Service service : Service.values()) {
            writeJson(release.openApi(service), stack.openApi(service));
        }
        for (Surface surface : Surface.values()) {
            surface.promised(manual).write(release.listing(surface));
        }
    }

    /** Over many lines, so that two releases can be compared by eye. */
    private static void writeJson(Path file, String json) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, JsonMapper.shared().readTree(json).toPrettyString() + "\n");
    }
}

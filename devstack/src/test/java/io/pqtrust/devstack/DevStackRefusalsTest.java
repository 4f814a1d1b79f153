package io.pqtrust.devstack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.pqtrust.devstack.DevStack.Ledger;
import io.pqtrust.devstack.process.Supervisor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.assertj.core.api.ThrowableAssertAlternative;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a stack refuses before it starts anything. The end-to-end tests run whole stacks. */
class DevStackRefusalsTest {
    private final int port = FreePorts.find();

    @TempDir
    Path dir;

    @Test
    void a_port_in_use_is_named_and_the_directory_released() throws IOException {
        try (ServerSocket _ = new ServerSocket(port + 1, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            refusal(dir, port).withMessageContaining("port " + (port + 1) + ", needed for kex-service, is in use");
            refusal(dir, port).withMessageContaining("port " + (port + 1));
        }
    }

    @Test
    void a_running_stack_keeps_its_env_file() throws IOException {
        Path env = StackDirectory.claim(dir).env();
        try (Supervisor _ = new Supervisor(dir, message -> {})) {
            Files.writeString(env, "A=b");

            refusal(dir, port).withMessageContaining("already running");

            assertThat(env).hasContent("A=b");
        }
    }

    @Test
    void a_directory_stays_with_its_kind_of_ledger() {
        StackDirectory.claim(dir).commitTo(Ledger.FABRIC);

        refusal(dir, port).withMessageContaining("start it with --ledger fabric");
    }

    @Test
    void a_later_releases_directory_asks_for_an_upgrade() throws IOException {
        Path marker = StackDirectory.claim(dir).path().resolve(".pqtrust-stack");
        Files.writeString(marker, Files.readString(marker).replace("version 1", "version 2"));

        refusal(dir, port).withMessageEndingWith("version 2, and this release reads version 1; upgrade pqtrust");
    }

    @Test
    void someone_elses_files_are_left_alone() throws IOException {
        Path theirs =
                Files.writeString(Files.createDirectory(dir.resolve("env")).resolve("pyvenv.cfg"), "theirs");

        refusal(dir, port).withMessageContaining("would overwrite its `env`");
        refusal(theirs, port).withMessageContaining("is not a directory");

        assertThat(theirs).hasContent("theirs");
    }

    @Test
    void impossible_ports_and_paths_are_explained() {
        refusal(dir, 65_500).withMessageContaining("between 1 and 65486");
        refusal(dir.resolve("a,b"), port).withMessageContaining("comma");
    }

    private static ThrowableAssertAlternative<DevStackException> refusal(Path dir, int port) {
        return assertThatExceptionOfType(DevStackException.class)
                .isThrownBy(() -> DevStack.start(new DevStack.Options(dir, port, Ledger.LOCAL), message -> {}));
    }
}

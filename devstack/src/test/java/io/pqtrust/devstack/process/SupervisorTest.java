package io.pqtrust.devstack.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.devstack.DevStackException;
import io.pqtrust.devstack.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SupervisorTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private final List<String> progress = new CopyOnWriteArrayList<>();

    @TempDir
    Path dir;

    private Supervisor supervisor;

    @BeforeEach
    void open() {
        supervisor = new Supervisor(dir, progress::add);
    }

    @AfterEach
    void close() {
        supervisor.close();
    }

    @Test
    void a_killed_child_is_restarted_and_its_pid_file_follows() {
        ChildProcess child = startServer("server");
        long first = child.pid();
        assertThat(recordedPid("server")).isEqualTo(first);

        ProcessHandle.of(first).orElseThrow().destroyForcibly();
        supervisor.await("a restart", TIMEOUT, () -> recordedPid("server") != first);

        assertThat(ProcessHandle.of(recordedPid("server"))).isPresent();
        assertThat(progress).singleElement().asString().contains("server exited with status 137");
    }

    @Test
    void children_stop_in_reverse_order_and_leave_no_pid_files() {
        List<ChildProcess> children = List.of(startServer("first"), startServer("second"), startServer("third"));

        supervisor.close();
        supervisor.close();

        assertThat(dir.resolve("stopped")).hasContent("third\nsecond\nfirst");
        assertThat(dir.resolve("run")).isEmptyDirectory();
        assertThat(children).noneMatch(child -> child.process().isAlive());
    }

    @Test
    void ctrl_c_is_left_to_the_supervisor() {
        supervisor.run(shell("tool", "kill -INT $$; echo survived"), TIMEOUT);

        assertThat(dir.resolve("logs/tool.log")).hasContent("survived");
    }

    @Test
    void a_death_during_start_up_fails_any_wait_and_quotes_the_cause() throws IOException {
        Files.writeString(dir.resolve("logs/broken.log"), "Description:\nan earlier run's trouble\n");
        ChildProcess slow = supervisor.start(shell("slow", "exec sleep 600"));
        supervisor.start(
                shell(
                        "broken",
                        "printf 'noise\\nCaused by: a wrapper\\n\\tat a.B\\nCaused by: the key is wrong\\n\\tat c.D\\n'; exit 3"));

        assertThatThrownBy(() -> supervisor.awaitReady(slow, TIMEOUT, () -> false))
                .isInstanceOf(DevStackException.class)
                .hasMessage("broken exited with status 3 while starting: Caused by: the key is wrong (its log is "
                        + dir.resolve("logs/broken.log") + ")");
    }

    @Test
    void spring_boots_own_explanation_is_preferred() {
        ChildSpec service = shell(
                "service", "printf 'Caused by: x\\nDescription:\\n\\nWrong key.\\n\\nAction:\\n\\nFix it.\\n'; exit 1");

        assertThatThrownBy(() -> supervisor.run(service, TIMEOUT))
                .hasMessageContaining("status 1: Wrong key. Fix it. (");
    }

    @Test
    void a_cause_is_found_inside_a_line_of_json() {
        String event = "{\"level\":\"ERROR\",\"message\":\"\\nDescription:\\n\\nWrong \\\"key\\\".\\n\"}";
        ChildSpec service = shell("service", "printf '%s\\n' '{broken' '" + event + "'; exit 1");

        assertThatThrownBy(() -> supervisor.run(service, TIMEOUT)).hasMessageContaining("status 1: Wrong \"key\". (");
    }

    @Test
    void a_child_that_never_gets_ready_is_named() {
        ChildProcess slow = supervisor.start(shell("slow", "exec sleep 600"));

        assertThatThrownBy(() -> supervisor.awaitReady(slow, Duration.ZERO, () -> false))
                .hasMessageStartingWith("slow was not ready");
    }

    @Test
    void a_failed_tool_is_quoted() {
        assertThatThrownBy(() -> supervisor.run(shell("tool", "echo no such channel >&2; exit 1"), TIMEOUT))
                .hasMessageContaining("tool failed with status 1: no such channel");
    }

    @Test
    void closing_ends_a_wait_in_progress_and_refuses_new_children() throws InterruptedException {
        CountDownLatch waiting = new CountDownLatch(1);
        CompletableFuture<Void> wait = CompletableFuture.runAsync(() -> supervisor.await("nothing", TIMEOUT, () -> {
            waiting.countDown();
            return false;
        }));
        waiting.await();

        supervisor.close();

        assertThatThrownBy(wait::join).hasMessageContaining("stopped while starting");
        assertThatThrownBy(() -> startServer("late")).hasMessageContaining("stopped while starting");
    }

    @Test
    void a_child_gets_its_own_settings_and_none_of_the_callers() {
        assertThat(System.getenv()).containsKey("PQTRUST_CALLERS_SETTING");

        supervisor.run(new ChildSpec("env", List.of("env"), Map.of("PQTRUST_OWN", "a b"), dir), TIMEOUT);

        assertThat(dir.resolve("logs/env.log"))
                .content()
                .contains("PQTRUST_OWN=a b")
                .doesNotContain("PQTRUST_CALLERS_SETTING");
    }

    @Test
    void a_second_supervisor_is_refused_and_harms_nothing() {
        ChildProcess child = startServer("server");

        assertThatThrownBy(() -> new Supervisor(dir, progress::add)).hasMessageContaining("already running");

        assertThat(child.process().isAlive()).isTrue();
    }

    @Test
    void a_leftover_is_ended_but_a_stranger_with_a_reused_pid_is_not() throws IOException {
        supervisor.close();
        Process leftover = new ProcessBuilder("sleep", "600").start();
        Process stranger = new ProcessBuilder("sleep", "600").start();
        try {
            new PidFile(dir.resolve("run"), "leftover").write(leftover.toHandle(), Signal.TERM);
            Files.writeString(dir.resolve("run/reused.pid"), stranger.pid() + "\n");
            Files.writeString(dir.resolve("run/.reused.started"), stranger.pid() + " 1700000000000 TERM\n");
            Files.writeString(dir.resolve("run/bare.pid"), stranger.pid() + "\n");

            supervisor = new Supervisor(dir, progress::add);

            assertThat(Signal.isRunning(leftover.toHandle())).isFalse();
            assertThat(stranger.isAlive()).isTrue();
            assertThat(dir.resolve("run")).isEmptyDirectory();
        } finally {
            leftover.destroyForcibly();
            stranger.destroyForcibly();
        }
    }

    private ChildProcess startServer(String name) {
        ChildProcess child = supervisor.start(
                shell(name, "trap 'echo $0 >>stopped; exit' TERM; touch $0.ready; while :; do sleep 0.05; done"));
        supervisor.awaitReady(child, TIMEOUT, () -> Files.exists(dir.resolve(name + ".ready")));
        return child;
    }

    private ChildSpec shell(String name, String script) {
        return new ChildSpec(name, List.of("sh", "-c", script, name), Map.of(), dir);
    }

    private long recordedPid(String name) {
        return Long.parseLong(PrivateFiles.read(dir.resolve("run/" + name + ".pid")));
    }
}

package io.pqtrust.kit.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.api.v1.Access;
import io.pqtrust.kit.RawCall;
import io.pqtrust.kit.ServiceKit;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.auth.BearerToken;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.pipeline.Operation;
import io.pqtrust.kit.serving.HttpProtocol;
import io.pqtrust.kit.serving.HttpReply;
import io.pqtrust.kit.serving.HttpRoute;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Callers wait for a note on one replica, and another writes it. A wait that is not woken outlasts the test. */
class WaitingAndGroupCommitTest {
    private static final BulkStatement ADD = new BulkStatement("""
            INSERT INTO notes (name, body, time) SELECT * FROM unnest(?::text[], ?::bytea[], ?::timestamptz[])""");
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Map<String, Integer> LOOKS = new ConcurrentHashMap<>();
    private static final TestService SERVICE = new TestService(Application.class)
            .with("spring.application.name", "test")
            .with("pqtrust.queue.calls", "4");
    private static final TestService WRITER = SERVICE.replica();

    @EnableAutoConfiguration
    @Import(ServiceKit.class)
    static class Application {
        @Bean
        HttpProtocol notes(Wakeups wakeups, JdbcClient jdbc) {
            Operation<String, byte[]> read = Operation.of(
                    "notes/AwaitNote",
                    List.of(Access.ACCESS_ADMIN, Access.ACCESS_AUDITOR),
                    Operation.Commit.NONE,
                    (name, call) -> wakeups.await(name, Duration.ofHours(1), call, () -> {
                                var found = jdbc.sql("SELECT body FROM notes WHERE name = ?")
                                        .param(name)
                                        .query((row, index) -> row.getBytes(1))
                                        .optional();
                                LOOKS.merge(name, 1, Integer::sum);
                                return found;
                            })
                            .orElseThrow());
            return () -> List.of(HttpRoute.of(
                    "GET",
                    "/notes/{name}",
                    read,
                    http -> http.pathVariables().get("name"),
                    body -> new HttpReply(200, "text/plain", ByteString.copyFrom(body))));
        }
    }

    @BeforeAll
    static void start() {
        SERVICE.start();
        WRITER.start();
        SERVICE.jdbc()
                .sql("CREATE TABLE notes (name text PRIMARY KEY, body bytea, time timestamptz)")
                .update();
        SERVICE.bean(Wakeups.class).subscribe("listening", () -> LOOKS.put("listening", 1));
        await().atMost(PATIENCE).until(() -> LOOKS.containsKey("listening"));
    }

    @AfterAll
    static void stop() {
        SERVICE.close();
        WRITER.close();
    }

    @Test
    void waiting_calls_hold_no_permit_and_are_woken_by_any_replica_without_polling() {
        List<String> names = List.of("a", "b", "c", "d", "e", "f");
        List<RawCall> calls =
                names.stream().map(name -> waitFor(name, SERVICE.adminToken())).toList();

        for (int at = 0; at < names.size(); at++) {
            write(at % 2 == 0 ? WRITER : SERVICE, names.get(at));
            assertThat(calls.get(at).answer()).endsWith("for " + names.get(at));
            assertThat(LOOKS).containsEntry(names.get(at), 2);
        }
    }

    @Test
    void a_wait_is_no_latency() {
        double before = latencyNanos();
        long start = System.nanoTime();
        RawCall call = waitFor("slow", SERVICE.adminToken());
        long asleep = System.nanoTime();
        await().pollDelay(Duration.ofMillis(500)).until(() -> true);
        asleep = System.nanoTime() - asleep;
        write(WRITER, "slow");
        call.answer();

        assertThat(latencyNanos() - before).isPositive().isLessThan(System.nanoTime() - start - asleep / 2.0);
    }

    @Test
    void a_change_that_was_missed_while_the_listener_was_cut_off_is_found() {
        RawCall call = waitFor("missed", SERVICE.adminToken());
        WRITER.jdbc()
                .sql("INSERT INTO notes (name, body) VALUES ('missed', 'unannounced')")
                .update();

        assertThat(WRITER.jdbc().sql("""
                        SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                        WHERE datname = current_database() AND query LIKE 'LISTEN%'""").query(Boolean.class).list()).containsExactly(true);

        assertThat(call.answer()).endsWith("unannounced");
    }

    @Test
    void a_token_that_is_revoked_during_a_wait_gets_nothing() {
        BearerToken token = BearerToken.random("");
        WRITER.jdbc().sql("""
                INSERT INTO kit.tokens (name, hash, role, created_at, created_by)
                VALUES ('reader', ?, 'ROLE_AUDITOR', now(), 'test')""").param(token.hash()).update();
        RawCall call = waitFor("secret", token.reveal());

        WRITER.jdbc()
                .sql("UPDATE kit.tokens SET revoked_at = now() WHERE name = 'reader'")
                .update();
        write(WRITER, "secret");

        assertThat(call.answer()).startsWith("HTTP/1.1 401").doesNotContain("for secret");
    }

    @Test
    void a_write_or_a_guard_with_no_group_commit_and_no_transaction_is_refused() {
        GroupCommit commits = SERVICE.bean(GroupCommit.class);
        CallContext call = CallContext.internal();

        assertThatThrownBy(() -> commits.add(call, ADD, "stray", null, null)).hasMessageContaining("or a transaction");
        assertThatThrownBy(() -> commits.guard(DatabaseLock.named("stray"), () -> 1, call))
                .hasMessageContaining("or a transaction");
    }

    @Test
    void what_a_commit_sets_off_may_itself_wait_for_that_commit() {
        CallContext call = CallContext.internal();
        List<String> ran = new CopyOnWriteArrayList<>();
        Wakeups wakeups = SERVICE.bean(Wakeups.class);
        wakeups.subscribe("worker", () -> GroupCommit.afterCommit(call, () -> ran.add("subscriber")));

        SERVICE.inTransaction(() -> {
            wakeups.wake(List.of("worker"));
            GroupCommit.afterCommit(call, () -> GroupCommit.afterCommit(call, () -> ran.add("action")));
        });

        assertThat(ran).contains("subscriber", "action");
    }

    @Test
    void the_calls_of_a_batch_share_one_statement() {
        batch("shared 1", "shared 2", "shared 3").forEach(CompletableFuture::join);

        assertThat(SERVICE.jdbc().sql("""
                        SELECT count(*) || ' in ' || count(DISTINCT xmin::text || cmin::text) FROM notes
                        WHERE name LIKE 'shared%' AND body IS NULL AND time = '1970-01-01T00:00:01Z'""").query(String.class).single()).isEqualTo("3 in 1");
    }

    @Test
    void a_call_whose_row_is_refused_stores_nothing_and_fails_no_other() {
        write(SERVICE, "taken");

        List<CompletableFuture<Void>> calls = batch("free 1", "taken", "free 2");

        assertThatThrownBy(calls.get(1)::join).hasCauseInstanceOf(DuplicateKeyException.class);
        calls.getFirst().join();
        calls.getLast().join();
        assertThat(SERVICE.jdbc()
                        .sql("SELECT name FROM notes WHERE name ~ '(free|taken)'")
                        .query(String.class)
                        .list())
                .containsExactlyInAnyOrder("taken", "before free 1", "free 1", "before free 2", "free 2");
    }

    /** Holds a commit up in its guard until these calls have queued behind it. */
    private static List<CompletableFuture<Void>> batch(String... names) {
        GroupCommit commits = SERVICE.bean(GroupCommit.class);
        var reads = new CountDownLatch(2);
        var queued = new CompletableFuture<Boolean>();
        var _ = run(call -> commits.guard(
                DatabaseLock.named("ahead"),
                () -> {
                    reads.countDown();
                    return reads.getCount() > 0 || queued.join();
                },
                call));
        await().atMost(PATIENCE).until(() -> reads.getCount() == 0);
        List<Thread> threads = new CopyOnWriteArrayList<>();
        List<CompletableFuture<Void>> calls = Stream.of(names)
                .map(name -> run(call -> {
                    commits.add(call, "INSERT INTO notes (name) VALUES (?)", "before " + name);
                    commits.add(call, ADD, name, null, Instant.ofEpochSecond(1));
                    threads.add(Thread.currentThread());
                }))
                .toList();
        await().pollInterval(Duration.ofMillis(5))
                .until(() -> threads.size() == names.length
                        && threads.stream().allMatch(thread -> thread.getState() == Thread.State.WAITING));
        queued.complete(true);
        return calls;
    }

    private static CompletableFuture<Void> run(Consumer<CallContext> work) {
        CallContext call = CallContext.internal();
        return CompletableFuture.runAsync(
                () -> SERVICE.bean(GroupCommit.class).together(call, () -> {
                    work.accept(call);
                    return true;
                }),
                Thread::startVirtualThread);
    }

    private static RawCall waitFor(String name, String token) {
        var call = new RawCall(SERVICE.url("/"), "GET /notes/" + name, "Authorization: Bearer " + token);
        await().atMost(PATIENCE).until(() -> LOOKS.containsKey(name));
        return call;
    }

    private static void write(TestService replica, String name) {
        replica.inTransaction(() -> {
            replica.bean(GroupCommit.class)
                    .add(CallContext.internal(), ADD, name, ("for " + name).getBytes(UTF_8), null);
            replica.bean(Wakeups.class).wake(List.of(name));
        });
    }

    private static double latencyNanos() {
        return SERVICE.bean(MeterRegistry.class).find("pqtrust.request.duration").timers().stream()
                .mapToDouble(timer -> timer.totalTime(TimeUnit.NANOSECONDS))
                .sum();
    }
}

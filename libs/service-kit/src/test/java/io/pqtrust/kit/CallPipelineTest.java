package io.pqtrust.kit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.ByteString;
import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.access.v1.AuditEntry;
import io.pqtrust.api.access.v1.AuditServiceGrpc;
import io.pqtrust.api.access.v1.ListAuditEntriesRequest;
import io.pqtrust.api.v1.Access;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.pipeline.Operation;
import io.pqtrust.kit.pipeline.Precondition;
import io.pqtrust.kit.serving.HttpCall;
import io.pqtrust.kit.serving.HttpProtocol;
import io.pqtrust.kit.serving.HttpReply;
import io.pqtrust.kit.serving.HttpRoute;
import jakarta.servlet.Filter;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.filter.CharacterEncodingFilter;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;

/** A protocol that knows nothing of protobuf or tokens: its body is a user's name, a key and a note. */
class CallPipelineTest {
    private static final AtomicBoolean HELD = new AtomicBoolean();
    private static final TestService SERVICE = new TestService(Application.class)
            .with("spring.application.name", "test")
            .with("pqtrust.audit.every-write", "true")
            .with("pqtrust.limit.user-rate", "1");

    @EnableAutoConfiguration
    @Import({ServiceKit.class, Notes.class, Strays.class})
    static class Application {
        @Bean
        Precondition notHeld() {
            return (_, _) -> {
                if (HELD.get()) {
                    throw new ProblemException(ProblemCode.UNAVAILABLE, "held");
                }
            };
        }
    }

    record Note(String user, String key, String text) {}

    static final class Notes implements HttpProtocol, Operation.IdempotencyCodec<Note, String> {
        private final JdbcClient jdbc;

        Notes(JdbcClient jdbc) {
            this.jdbc = jdbc;
        }

        @Override
        public List<HttpRoute> routes() {
            Operation<Note, String> add = Operation.of(
                            "notes/AddNote", List.of(Access.ACCESS_USER), Operation.Commit.TRANSACTION, this::add)
                    .authenticatedBy(Notes::author)
                    .idempotent(this);
            return List.of(HttpRoute.of(
                    "POST", "/notes", add, Notes::read, id -> text(201, "").setHeader("Location", "/notes/" + id)));
        }

        @Override
        public HttpReply refuse(HttpCall http, ProblemException problem) {
            return text(problem.problemCode().httpStatus(), "no: " + problem.code());
        }

        @Override
        public byte[] identify(Note note) {
            return note.text().getBytes(UTF_8);
        }

        @Override
        public byte[] encode(String id) {
            return id.getBytes(UTF_8);
        }

        @Override
        public String decode(byte[] id, CallContext call) {
            return new String(id, UTF_8);
        }

        private static Note read(HttpCall http) {
            String[] parts = new String(http.body(), UTF_8).split(" ", 3);
            return new Note(parts[0], parts[1], parts[2]);
        }

        private static Caller author(Note note, CallContext call) {
            return switch (note.key()) {
                case "user-key" -> new Caller(Access.ACCESS_USER, note.user());
                case "auditor-key" -> new Caller(Access.ACCESS_AUDITOR, note.user());
                default -> throw new ProblemException(ProblemCode.INVALID_TOKEN, "the key is wrong");
            };
        }

        private String add(Note note, CallContext call) {
            call.algorithm(Catalogue.ML_KEM_768);
            call.algorithm(Catalogue.ML_DSA_65);
            call.audit("note", note.text());
            String id = jdbc.sql("INSERT INTO notes (author) VALUES (?) RETURNING id::text")
                    .param(call.caller().id())
                    .query(String.class)
                    .single();
            if (note.text().equals("regret")) {
                throw new ProblemException(ProblemCode.POLICY_VIOLATION, "too late");
            }
            return id;
        }

        private static HttpReply text(int status, String body) {
            return new HttpReply(status, "text/plain", ByteString.copyFromUtf8(body));
        }
    }

    @RestController
    static class Strays {
        @GetMapping("/controller")
        String controller() {
            return "outside";
        }

        @Bean
        RouterFunction<ServerResponse> strayRouter() {
            return RouterFunctions.route()
                    .GET("/router", _ -> ServerResponse.ok().build())
                    .build();
        }

        @Bean
        Filter strayFilter() {
            return new StrayFilter();
        }

        @Bean
        BindableService strayService() {
            return () -> ServerServiceDefinition.builder("stray.Service").build();
        }
    }

    static final class StrayFilter extends CharacterEncodingFilter {}

    @BeforeAll
    static void start() {
        SERVICE.start().clock().stop();
        SERVICE.jdbc().sql("CREATE TABLE notes (id serial, author text)").update();
    }

    @AfterAll
    static void stop() {
        SERVICE.close();
    }

    @Test
    void the_caller_comes_from_the_body_and_the_call_is_audited_and_timed() {
        assertThat(post("ann user-key hello")).startsWith("HTTP/1.1 201").contains("Location: /notes/");

        assertThat(entries("ann"))
                .extracting(AuditEntry::getRole, AuditEntry::getAction, AuditEntry::getOutcome, AuditEntry::getDetail)
                .containsExactly(tuple("user", "AddNote", "done", "note=hello"));
        assertThat(SERVICE.bean(MeterRegistry.class)
                        .get("pqtrust.request.duration")
                        .tags("operation", "AddNote", "outcome", "ok")
                        .timers())
                .extracting(timer -> timer.getId().getTag("algorithm"))
                .contains("ML-KEM-768")
                .doesNotContain("ML-DSA-65");
    }

    @Test
    void a_wrong_key_or_role_is_refused_in_the_protocols_own_words_whatever_token_comes_with_it() {
        assertThat(post("bob wrong hello", "Authorization: Bearer " + SERVICE.adminToken()))
                .startsWith("HTTP/1.1 401")
                .endsWith("no: invalid-token");
        assertThat(post("bob auditor-key hello")).startsWith("HTTP/1.1 403").endsWith("no: forbidden");

        assertThat(notes("bob")).isZero();
        assertThat(entries("bob")).extracting(AuditEntry::getOutcome).containsExactly("forbidden");
    }

    @Test
    void a_refusal_rolls_the_write_back_and_is_audited() {
        assertThat(post("cy user-key regret")).endsWith("no: policy-violation");

        assertThat(notes("cy")).isZero();
        assertThat(entries("cy")).extracting(AuditEntry::getOutcome).containsExactly("policy-violation");
    }

    @Test
    void a_retry_writes_once_and_its_key_is_the_callers_own() {
        for (String user : List.of("dee", "dee", "eve")) {
            assertThat(post(user + " user-key hello", "Idempotency-Key: 1")).startsWith("HTTP/1.1 201");
        }

        assertThat(List.of(notes("dee"), notes("eve"))).containsExactly(1, 1);
        assertThat(post("dee user-key other", "Idempotency-Key: 1")).endsWith("no: idempotency-key-reused");
    }

    @Test
    void the_callers_own_rate_holds() {
        assertThat(Stream.generate(() -> post("fay user-key hello").substring(9, 12))
                        .limit(6))
                .containsExactly("201", "201", "201", "201", "201", "429");
    }

    @Test
    void the_services_preconditions_hold() {
        HELD.set(true);
        try {
            assertThat(post("gus user-key hello")).endsWith("no: unavailable");
        } finally {
            HELD.set(false);
        }
        assertThat(notes("gus")).isZero();
    }

    @Test
    void routes_outside_the_pipeline_are_found() {
        assertThat(RoutesOutsidePipeline.of(SERVICE))
                .containsExactlyInAnyOrder("/controller", "strayRouter", "StrayFilter", "stray.Service");
    }

    private static String post(String body, String... headers) {
        String[] all = Stream.concat(Stream.of(headers), Stream.of("Content-Length: " + body.length()))
                .toArray(String[]::new);
        return new RawCall(SERVICE.url(""), "POST /notes", all).send(body).answer();
    }

    private static int notes(String author) {
        return SERVICE.jdbc()
                .sql("SELECT count(*) FROM notes WHERE author = ?")
                .param(author)
                .query(Integer.class)
                .single();
    }

    private static List<AuditEntry> entries(String actor) {
        return SERVICE.call(
                        AuditServiceGrpc.getListAuditEntriesMethod(),
                        ListAuditEntriesRequest.newBuilder().setActor(actor).build())
                .getEntriesList();
    }
}

package io.pqtrust.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeEvent;
import io.pqtrust.api.kex.v1.WatchExchangesRequest;
import io.pqtrust.client.internal.transport.ServerSentEvents;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InboxWatchTest extends ScriptedTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @Test
    void it_resumes_from_its_cursor_after_a_break_or_an_ended_token_and_stops_at_a_refusal() {
        client().enroll("alice", ALICE);
        script("c1", ScriptedServices.lost());
        script("c2", new RefusedException(ProblemCode.INVALID_TOKEN, "expired"));
        script("c3", new RefusedException(ProblemCode.TOO_MANY_STREAMS, "too many streams"));
        services.calls.clear();

        try (InboxWatch watch = client().session("alice").watch(WatchExchangesRequest.getDefaultInstance())) {
            assertThat(Stream.generate(() -> watch.next(PATIENCE).orElseThrow().getId())
                            .limit(3))
                    .containsExactly("c1", "c2", "c3");
            assertFails(() -> watch.next(PATIENCE), "too-many-streams", "too many streams");
        }

        assertThat(services.streamRequests)
                .extracting(request -> ((WatchExchangesRequest) request).getCursor())
                .containsExactly("", "c1", "c2");
        assertThat(services.callsTo("AnswerLogin")).hasSize(3);
    }

    @Test
    void a_quiet_or_closed_watch_gives_nothing() {
        client().enroll("alice", ALICE);
        services.streams.add(events -> events.add(ExchangeEvent.getDefaultInstance()));
        InboxWatch watch = client().session("alice").watch(WatchExchangesRequest.getDefaultInstance());

        assertThat(watch.next(Duration.ZERO)).isEmpty();
        watch.close();
        assertThat(watch.next(ChronoUnit.FOREVER.getDuration())).isEmpty();
    }

    @Test
    void events_are_the_same_however_the_body_is_cut() {
        byte[] body = ":\n\nid: c1\r\ndata: \"zoë\"\r\n\r\nevent: problem\ndata:{}\n\ndata: unfinished".getBytes(UTF_8);
        for (int cut = 0; cut <= body.length; cut++) {
            List<String> events = new ArrayList<>();
            var parser = new ServerSentEvents((type, data) -> events.add(type + "|" + new String(data, UTF_8).strip()));

            parser.accept(Arrays.copyOfRange(body, 0, cut));
            parser.accept(Arrays.copyOfRange(body, cut, body.length));

            assertThat(events).containsExactly("|", "|\"zoë\"", "problem|{}");
        }
    }

    private void script(String cursor, PqTrustException end) {
        services.streams.add(events -> {
            events.add(ExchangeEvent.newBuilder()
                    .setCursor(cursor)
                    .setExchange(Exchange.newBuilder().setId(cursor))
                    .build());
            events.end(end);
        });
    }
}

package io.pqtrust.kit.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Message;
import io.pqtrust.api.Json;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.pipeline.Failures;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;

/** Writes a stream as server-sent events. What ends it comes as a last event, of the type {@code problem}. */
final class EventStream {
    private EventStream() {}

    static <R extends Message> HttpAnswer of(Rpc<?, R> rpc, Streams.Opened<R> stream) {
        return response -> {
            response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
            // Asks a proxy not to hold events back.
            response.setHeader("X-Accel-Buffering", "no");
            response.setContentType(MediaType.TEXT_EVENT_STREAM_VALUE);
            try {
                stream.pump(event -> send(response, text(event)));
            } catch (RuntimeException failure) {
                end(response, Failures.toProblem(rpc.operation(), failure));
            }
        };
    }

    private static String text(Message event) {
        String cursor = Streams.cursor(event);
        return cursor.isEmpty() ? ":" : "id: " + cursor + "\ndata: " + new String(Json.print(event), UTF_8);
    }

    private static void end(ServletResponse response, ProblemException problem) {
        try {
            send(response, "event: problem\ndata: " + HttpReply.document(problem, Map.of()));
        } catch (IOException readerHasGone) {
            // Nobody is left to tell.
        }
    }

    private static void send(ServletResponse response, String event) throws IOException {
        OutputStream body = response.getOutputStream();
        body.write((event + "\n\n").getBytes(UTF_8));
        body.flush();
    }
}

package io.pqtrust.client.internal.transport;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.pqtrust.api.Headers;
import io.pqtrust.api.Json;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Routes;
import io.pqtrust.api.v1.Route;
import io.pqtrust.client.PqTrustException;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.UnreachableException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/** Calls an operation at the route that it declares. Redirects are not followed, so a token goes nowhere else. */
public final class RestTransport implements Transport {
    private static final Set<Integer> TRY_AGAIN = Set.of(408, 429, 502, 503, 504);

    private final Supplier<HttpClient> calls;
    private final Supplier<HttpClient> streams;

    public RestTransport(Optional<SSLContext> tls) {
        // Reading an answer never blocks, so it is done on the client's own thread, which saves two switches of thread.
        // A stream blocks while its reader is behind.
        calls = Suppliers.memoize(() -> client(tls).executor(Runnable::run).build());
        streams = Suppliers.memoize(() -> client(tls).build());
    }

    private static HttpClient.Builder client(Optional<SSLContext> tls) {
        HttpClient.Builder client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
        tls.ifPresent(client::sslContext);
        return client;
    }

    @Override
    public <Q extends Message, R extends Message> R call(
            Endpoint endpoint,
            MethodDescriptor<Q, R> method,
            Q request,
            Map<String, String> headers,
            Duration timeout) {
        Route route = Routes.of(method);
        HttpRequest.Builder message = RestRequest.of(endpoint, route, request);
        headers.forEach(message::header);
        HttpResponse<ByteString> response = exchange(endpoint, message, timeout);
        int status = response.statusCode();
        if (status / 100 != 2) {
            throw failure(endpoint, status, response.body().toByteArray())
                    .retryAfter(response.headers()
                            .firstValue(Headers.RETRY_AFTER.name())
                            .orElse(null))
                    .inDoubt(status >= 500);
        }
        return answer(
                endpoint,
                method,
                response.body(),
                response.headers().firstValue("Content-Type").orElse("").startsWith(RestRequest.PROTOBUF));
    }

    @Override
    public <Q extends Message, R extends Message> void stream(
            Endpoint endpoint,
            MethodDescriptor<Q, R> method,
            Q request,
            Map<String, String> headers,
            EventQueue<R> events) {
        HttpRequest.Builder message = RestRequest.of(endpoint, Routes.of(method), request)
                .setHeader("Accept", "text/event-stream, application/problem+json");
        headers.forEach(message::header);
        var parser = new ServerSentEvents((type, data) -> {
            if (type.equals("problem")) {
                events.end(failure(endpoint, 200, data));
            } else if (type.isEmpty()) {
                events.add(answer(
                        endpoint,
                        method,
                        data.length == 0 ? ByteString.copyFromUtf8("{}") : ByteString.copyFrom(data),
                        /* binary= */ false));
            }
        });
        var refusal = new ByteArrayOutputStream();
        CompletableFuture<HttpResponse<Void>> response = streams.get()
                .sendAsync(
                        message.build(),
                        head -> HttpResponse.BodySubscribers.ofByteArrayConsumer(
                                head.statusCode() == 200
                                        ? chunk -> chunk.ifPresent(parser::accept)
                                        : chunk -> collect(chunk, refusal)));
        events.onClose(() -> response.cancel(true));
        var unused = response.whenComplete((ended, broken) -> {
            if (broken != null) {
                events.end(failure(endpoint, Objects.requireNonNullElse(broken.getCause(), broken)));
            } else if (ended.statusCode() == 200) {
                events.end(new UnreachableException(endpoint + " ended the stream", null));
            } else {
                events.end(failure(endpoint, ended.statusCode(), refusal.toByteArray()));
            }
        });
    }

    private static <R extends Message> R answer(
            Endpoint endpoint, MethodDescriptor<?, R> method, ByteString body, boolean binary) {
        var marshaller = (MethodDescriptor.PrototypeMarshaller<R>) method.getResponseMarshaller();
        Message.Builder answer =
                requireNonNull(marshaller.getMessagePrototype()).newBuilderForType();
        read(endpoint, Routes.of(method), body, binary, answer);
        return marshaller.getMessageClass().cast(answer.build());
    }

    private HttpResponse<ByteString> exchange(Endpoint endpoint, HttpRequest.Builder request, Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            return calls.get().send(request.timeout(timeout.plusNanos(1)).build(), head -> new BoundedBody(deadline));
        } catch (InterruptedException e) {
            throw UnreachableException.interrupted(e);
        } catch (IOException e) {
            if (e instanceof HttpTimeoutException || e.getCause() instanceof TimeoutException) {
                throw new UnreachableException(endpoint + " did not answer in time", e).inDoubt(true);
            }
            throw failure(endpoint, e);
        }
    }

    private static void collect(Optional<byte[]> chunk, ByteArrayOutputStream body) {
        chunk.ifPresent(body::writeBytes);
        if (body.size() > MAX_ANSWER_BYTES) {
            throw new UncheckedIOException(BoundedBody.tooLong());
        }
    }

    private static PqTrustException failure(Endpoint endpoint, Throwable cause) {
        if (cause instanceof ConnectException) {
            return new UnreachableException(
                    "cannot connect to " + endpoint + "; check the address, and that it is running", cause);
        }
        return TlsSettings.handshakeFailure(endpoint, cause)
                .orElseGet(() -> new UnreachableException(
                                "the call to " + endpoint + " failed: " + cause.getMessage(), cause)
                        .inDoubt(!(cause instanceof SSLHandshakeException)));
    }

    private static void read(Endpoint endpoint, Route route, ByteString body, boolean binary, Message.Builder answer) {
        if (route.hasRawResponse()) {
            FieldDescriptor field =
                    RestRequest.field(answer, route.getRawResponse().getField());
            boolean text = field.getType() == FieldDescriptor.Type.STRING;
            answer.setField(field, text ? body.toStringUtf8() : body);
            return;
        }
        try {
            if (binary) {
                answer.mergeFrom(body);
            } else {
                Json.merge(body.toByteArray(), answer, Json.Unknown.SKIP);
            }
        } catch (ProblemException | InvalidProtocolBufferException e) {
            String reason = e instanceof ProblemException problem ? problem.detail() : e.getMessage();
            throw new UnreachableException(
                            "the answer from " + endpoint + " cannot be read (" + reason + "); check the address", e)
                    .inDoubt(true);
        }
    }

    private static PqTrustException failure(Endpoint endpoint, int status, byte[] body) {
        Map<String, String> problem = members(body);
        String code = problem.get("code");
        if (code != null) {
            return Transport.problem(
                    endpoint, code, problem.getOrDefault("detail", problem.getOrDefault("title", code)));
        }
        String message = endpoint + " answered with HTTP status " + status;
        return status < 400 || TRY_AGAIN.contains(status)
                ? new UnreachableException(message, null)
                : new RefusedException(
                        RefusedException.UNSPECIFIED, message + " and no problem code; check the address", null);
    }

    /** The text members of a JSON object. Empty for anything else, such as a proxy's page. */
    private static Map<String, String> members(byte[] body) {
        Map<String, String> members = new HashMap<>();
        try (JsonParser json = RestRequest.JSON.createParser(ObjectReadContext.empty(), body)) {
            json.nextToken();
            while (json.nextToken() == JsonToken.PROPERTY_NAME) {
                String name = json.currentName();
                if (json.nextToken() == JsonToken.VALUE_STRING) {
                    members.put(name, json.getString());
                }
                json.skipChildren();
            }
            return members;
        } catch (JacksonException e) {
            return Map.of();
        }
    }

    /** Java 17's client has no close: its connections and its thread end once it is unreachable. */
    @Override
    public void close() {}
}

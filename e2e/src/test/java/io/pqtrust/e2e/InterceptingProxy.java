package io.pqtrust.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.pqtrust.api.Json;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Service;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Stands between the SDK and ledger-adapter's REST port, where a test can watch, cut or alter the calls. */
final class InterceptingProxy implements AutoCloseable {
    /** What a call was, and how long the adapter took over it. */
    record Seen(String path, ByteString body, Duration time) {
        <B extends Message.Builder> B as(B request) {
            Json.merge(body.toByteArray(), request, Json.Unknown.REFUSE);
            return request;
        }
    }

    /** Is given a call's path, its body, and the act of passing a body on. It gives the answer, or throws to end the client's work. */
    interface Interceptor {
        Rest.Answer on(String path, byte[] body, Function<byte[], Rest.Answer> pass);
    }

    static final Interceptor HONEST = (_, body, pass) -> pass.apply(body);

    final List<Seen> seen = new CopyOnWriteArrayList<>();
    final PqTrust client;
    volatile Interceptor hand = HONEST;

    private final HttpServer server;
    private final Rest adapter;

    InterceptingProxy(Stack stack) throws IOException {
        adapter = stack.anonymous(Service.LEDGER);
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::relay);
        server.start();
        client = stack.clientSettings()
                .address(
                        Service.LEDGER,
                        "http://127.0.0.1:" + server.getAddress().getPort())
                .build();
    }

    /** Alters each successful answer to a path that starts so. */
    <B extends Message.Builder> void alter(String start, Supplier<B> type, Consumer<B> change) {
        hand = (path, body, pass) -> {
            Rest.Answer answer = pass.apply(body);
            if (!path.startsWith(start) || answer.status() >= 300) {
                return answer;
            }
            B message = type.get();
            Json.merge(answer.body().getBytes(UTF_8), message, Json.Unknown.REFUSE);
            change.accept(message);
            return new Rest.Answer(answer.status(), answer.headers(), new String(Json.print(message.build()), UTF_8));
        };
    }

    /** The changes to the vault so far. */
    List<Seen> changes() {
        return seen.stream().filter(call -> call.path().equals("/v1/vault")).toList();
    }

    private void relay(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().toString();
            Rest.Answer answer;
            try {
                answer = hand.on(path, exchange.getRequestBody().readAllBytes(), body -> {
                    long start = System.nanoTime();
                    Rest.Answer real = exchange.getRequestMethod().equals("GET")
                            ? adapter.get(path)
                            : adapter.post(path, "application/json", body);
                    seen.add(new Seen(path, ByteString.copyFrom(body), Duration.ofNanos(System.nanoTime() - start)));
                    return real;
                });
            } catch (IllegalStateException cut) {
                // A refusal, so that the SDK does not try again: a client that has crashed would not.
                exchange.sendResponseHeaders(400, -1);
                return;
            }
            byte[] body = answer.body().getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", answer.header("Content-Type"));
            exchange.sendResponseHeaders(answer.status(), body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        client.close();
        server.stop(0);
    }
}

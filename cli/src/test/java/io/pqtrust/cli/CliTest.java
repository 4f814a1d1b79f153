package io.pqtrust.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import io.pqtrust.cli.command.Prompt;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs the command in this JVM, with a home, a keyboard and a loopback server of the test's own. */
public abstract class CliTest {
    public final Map<String, String> environment = new HashMap<>();
    public final Queue<String> typed = new ArrayDeque<>();

    /** Each request's target, a space, and its Authorization header. */
    public final List<String> requests = new CopyOnWriteArrayList<>();

    @TempDir
    public Path home;

    public HttpServer server;
    public String url;
    private volatile int status = 200;
    private volatile String body = "{}";

    public record Result(int status, String out, String err) {}

    @BeforeEach
    void listen() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            requests.add(exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        url = "http://127.0.0.1:" + server.getAddress().getPort();
        environment.putAll(Map.of(
                "PQTRUST_HOME", home.toString(),
                "PQTRUST_CA_URL", url,
                "PQTRUST_KEX_URL", url,
                "PQTRUST_LEDGER_URL", url,
                "PQTRUST_TOKEN", "secret"));
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    public void answer(int status, String body) {
        this.status = status;
        this.body = body;
    }

    public String file(String name) {
        return home.resolve(name).toString();
    }

    public Result run(String... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        Prompt keyboard = _ -> Optional.ofNullable(typed.poll()).map(String::toCharArray);
        int exit = Pqtrust.run(List.of(arguments), environment, keyboard, new PrintWriter(out), new PrintWriter(err));
        return new Result(exit, out.toString(), err.toString());
    }
}

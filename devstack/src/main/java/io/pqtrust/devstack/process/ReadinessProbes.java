package io.pqtrust.devstack.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.util.Optional;

/** Ways to tell that a local server is ready. None goes through a proxy. */
public final class ReadinessProbes {
    private static final int TIMEOUT_MILLIS = 5_000;

    private ReadinessProbes() {}

    public static boolean listens(int port) {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port), TIMEOUT_MILLIS);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** The body of the answer to a GET, if there is one and its status is 200. */
    public static Optional<String> get(String url) {
        try {
            HttpURLConnection http = (HttpURLConnection) URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
            http.setConnectTimeout(TIMEOUT_MILLIS);
            http.setReadTimeout(TIMEOUT_MILLIS);
            http.setRequestProperty("Accept", "*/*");
            try (InputStream body = http.getInputStream()) {
                return http.getResponseCode() == HttpURLConnection.HTTP_OK
                        ? Optional.of(new String(body.readAllBytes(), UTF_8))
                        : Optional.empty();
            } finally {
                http.disconnect();
            }
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}

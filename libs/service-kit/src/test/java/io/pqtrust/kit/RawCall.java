package io.pqtrust.kit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One HTTP request written byte by byte, for what a well-behaved client would not send. */
public final class RawCall implements AutoCloseable {
    private static final Pattern LENGTH = Pattern.compile("(?i)content-length: (\\d+)");

    private final Socket socket;

    /** Sends the request's line and headers. */
    public RawCall(URI service, String line, String... headers) {
        try {
            socket = new Socket(service.getHost(), service.getPort());
            socket.setSoTimeout(120_000);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        send(line + " HTTP/1.1\r\nHost: localhost\r\n" + String.join("\r\n", headers)
                + (headers.length > 0 ? "\r\n\r\n" : "\r\n"));
    }

    public RawCall send(String text) {
        try {
            socket.getOutputStream().write(text.getBytes(ISO_8859_1));
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public boolean isAnswered() throws IOException {
        return socket.getInputStream().available() > 0;
    }

    /** The answer's status line, headers and body. It closes the connection. */
    public String answer() {
        try (socket) {
            InputStream input = socket.getInputStream();
            var head = new StringBuilder();
            while (head.indexOf("\r\n\r\n") < 0) {
                int next = input.read();
                assertThat(next).as("an answer that goes on after %s", head).isNotNegative();
                head.append((char) next);
            }
            Matcher length = LENGTH.matcher(head);
            byte[] body = length.find() ? input.readNBytes(Integer.parseInt(length.group(1))) : input.readAllBytes();
            return head + new String(body, ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Asserts that the answer is this problem, and returns it whole. */
    public String isProblem(int status, String code, String cause) {
        String answer = answer();
        assertThat(answer)
                .startsWith("HTTP/1.1 " + status)
                .contains("Content-Type: application/problem+json", "\"code\":\"" + code + "\"", cause);
        return answer;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}

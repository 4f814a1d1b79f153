package io.pqtrust.lab.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import javax.net.SocketFactory;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * HTTP/1.1 on one kept-alive socket, with requests encoded beforehand. The client shares its cores with the server, so
 * whatever a general HTTP library spent would be taken from the rate.
 */
final class HttpConnection implements ClientConnection {
    private static final int TIMEOUT_MILLIS = 60_000;

    private final URI server;
    private final SocketFactory sockets;
    private final byte[] buffer = new byte[32 * 1024];
    private @Nullable Socket socket;
    private InputStream in = InputStream.nullInputStream();
    private int position;
    private int limit;

    HttpConnection(URI server, SocketFactory sockets) throws IOException {
        this.server = server;
        this.sockets = sockets;
        open();
    }

    HttpConnection(URI server) throws IOException {
        this(server, SocketFactory.getDefault());
    }

    static byte[] request(String method, URI url, Map<String, String> headers, String body) {
        var text = new StringBuilder(method).append(' ').append(url.getRawPath());
        if (url.getRawQuery() != null) {
            text.append('?').append(url.getRawQuery());
        }
        text.append(" HTTP/1.1\r\nHost: ").append(url.getAuthority());
        headers.forEach(
                (name, value) -> text.append("\r\n").append(name).append(": ").append(value));
        text.append("\r\nContent-Length: ").append(body.getBytes(UTF_8).length).append("\r\n\r\n");
        return text.append(body).toString().getBytes(UTF_8);
    }

    /** One call on a connection of its own, for setting up. */
    static String call(String method, URI url, Map<String, String> headers, String body) {
        try (var line = new HttpConnection(url)) {
            return new String(line.send(request(method, url, headers, body)), UTF_8);
        } catch (IOException e) {
            throw new ComparisonException(method + " " + url + " failed: " + e.getMessage(), e);
        }
    }

    @Override
    public byte[] send(byte[] request) throws IOException {
        open().getOutputStream().write(request);
        String status = line();
        int length = 0;
        boolean chunked = false;
        boolean last = false;
        for (String header = line(); !header.isEmpty(); header = line()) {
            String lower = header.toLowerCase(Locale.ROOT);
            if (lower.startsWith("content-length:")) {
                length =
                        Integer.parseInt(lower.substring(lower.indexOf(':') + 1).strip());
            }
            chunked |= lower.startsWith("transfer-encoding:") && lower.contains("chunked");
            last |= lower.startsWith("connection:") && lower.contains("close");
        }
        byte[] body = chunked ? chunks() : bytes(length);
        if (last) {
            close();
        }
        if (!status.startsWith("HTTP/1.1 2")) {
            throw new IOException(status.strip() + ": " + new String(body, UTF_8).strip());
        }
        return body;
    }

    @Override
    public void close() throws IOException {
        if (socket != null) {
            socket.close();
            socket = null;
        }
    }

    private Socket open() throws IOException {
        if (socket == null) {
            socket = sockets.createSocket(server.getHost(), server.getPort());
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(TIMEOUT_MILLIS);
            if (socket instanceof SSLSocket tls) {
                tls.startHandshake();
            }
            in = socket.getInputStream();
            position = 0;
            limit = 0;
        }
        return socket;
    }

    private byte[] chunks() throws IOException {
        var body = new ByteArrayOutputStream();
        int size;
        do {
            size = Integer.parseInt(line().strip(), 16);
            body.writeBytes(bytes(size));
            line();
        } while (size > 0);
        return body.toByteArray();
    }

    private byte[] bytes(int count) throws IOException {
        byte[] bytes = new byte[count];
        for (int done = 0; done < count; ) {
            int step = Math.min(count - done, buffered());
            System.arraycopy(buffer, position, bytes, done, step);
            position += step;
            done += step;
        }
        return bytes;
    }

    private String line() throws IOException {
        var line = new StringBuilder();
        while (true) {
            buffered();
            byte next = buffer[position++];
            if (next == '\n') {
                return line.toString();
            }
            if (next != '\r') {
                line.append((char) (next & 0xff));
            }
        }
    }

    private int buffered() throws IOException {
        if (position == limit) {
            int read = in.read(buffer);
            if (read < 0) {
                throw new EOFException("the server closed the connection without a whole answer");
            }
            position = 0;
            limit = read;
        }
        return limit - position;
    }
}

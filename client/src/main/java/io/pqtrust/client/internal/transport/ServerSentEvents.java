package io.pqtrust.client.internal.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.function.BiConsumer;

/** Cuts a body of server-sent events, which arrives in any pieces, into their types and data. */
public final class ServerSentEvents {
    private static final int MAX_EVENT_BYTES = 1 << 20;

    private final BiConsumer<String, byte[]> listener;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private final ByteArrayOutputStream data = new ByteArrayOutputStream();
    private String type = "";

    /** A comment alone, which is a keep-alive, is passed on as an event without data. */
    public ServerSentEvents(BiConsumer<String, byte[]> listener) {
        this.listener = listener;
    }

    public void accept(byte[] piece) {
        for (byte next : piece) {
            if (next == '\n') {
                field(line.toString(UTF_8).stripTrailing());
                line.reset();
            } else if (line.size() + data.size() < MAX_EVENT_BYTES) {
                line.write(next);
            } else {
                throw new IllegalStateException("an event is longer than " + MAX_EVENT_BYTES + " bytes");
            }
        }
    }

    private void field(String text) {
        if (text.isEmpty()) {
            listener.accept(type, data.toByteArray());
            type = "";
            data.reset();
        } else if (text.startsWith("event:")) {
            type = text.substring("event:".length()).strip();
        } else if (text.startsWith("data:")) {
            data.writeBytes((text.substring("data:".length()) + "\n").getBytes(UTF_8));
        }
    }
}

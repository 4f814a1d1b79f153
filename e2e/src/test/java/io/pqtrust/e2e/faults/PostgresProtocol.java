package io.pqtrust.e2e.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.e2e.faults.WriteFaults.Failure;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Follows PostgreSQL's protocol far enough to tell which table a statement writes, and when that is committed. */
final class PostgresProtocol implements FaultProxy.Protocol {
    private static final Pattern WRITE =
            Pattern.compile("(INSERT INTO|DELETE FROM) [a-z_.]+|UPDATE [a-z_.]+(?=\\s+SET)");

    private final FaultProxy.Connection connection;
    private final WriteFaults sabotage;
    private final Map<String, List<String>> prepared = new HashMap<>();
    private final Set<String> uncommitted = ConcurrentHashMap.newKeySet();

    PostgresProtocol(FaultProxy.Connection connection) {
        this.connection = connection;
        this.sabotage = connection.link().writes;
    }

    @Override
    public void requests() throws IOException {
        var in = new DataInputStream(new BufferedInputStream(connection.client.getInputStream()));
        var out = new ByteArrayOutputStream();
        // Only the first message has no type.
        int length = in.readInt();
        connection.request(
                ByteBuffer.allocate(length)
                        .putInt(length)
                        .put(in.readNBytes(length - 4))
                        .array(),
                length);
        while (true) {
            byte[] message = read(in);
            if (message[0] == 'P') {
                String[] nameAndText = texts(message);
                prepared.put(
                        nameAndText[0],
                        WRITE.matcher(nameAndText[1])
                                .results()
                                .map(found -> found.group())
                                .toList());
            } else if (message[0] == 'B') {
                List<String> writes = prepared.getOrDefault(texts(message)[1], List.of());
                if (strikes(Failure.NOT_STORED, writes)) {
                    return;
                }
                uncommitted.addAll(writes);
            }
            out.writeBytes(message);
            if (in.available() == 0) {
                connection.request(out.toByteArray(), out.size());
                out.reset();
            }
        }
    }

    @Override
    public void answers() throws IOException {
        var in = new DataInputStream(new BufferedInputStream(connection.server.getInputStream()));
        var out = new ByteArrayOutputStream();
        while (true) {
            byte[] message = read(in);
            out.writeBytes(message);
            boolean ready = message[0] == 'Z';
            if (message[0] == 'E' || (message[0] == 'C' && texts(message)[0].equals("ROLLBACK"))) {
                uncommitted.clear();
            } else if (ready && message[5] == 'I') {
                if (strikes(Failure.STORED, List.copyOf(uncommitted))) {
                    return;
                }
                uncommitted.clear();
            }
            if (ready || (uncommitted.isEmpty() && in.available() == 0)) {
                connection.answer(out.toByteArray(), out.size());
                out.reset();
            }
        }
    }

    private boolean strikes(Failure way, List<String> writes) {
        boolean any = false;
        for (String write : writes) {
            any |= sabotage.strikes(way, write);
        }
        return any;
    }

    private static byte[] read(DataInputStream in) throws IOException {
        byte type = in.readByte();
        int length = in.readInt();
        byte[] message =
                ByteBuffer.allocate(1 + length).put(type).putInt(length).array();
        in.readFully(message, 5, length - 4);
        return message;
    }

    /** The two strings that a message starts with. */
    private static String[] texts(byte[] message) {
        return new String(message, 5, Math.min(message.length - 5, 4096), UTF_8).split("\0", 3);
    }
}

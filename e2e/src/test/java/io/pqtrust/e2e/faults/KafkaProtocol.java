package io.pqtrust.e2e.faults;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.pqtrust.e2e.faults.WriteFaults.Failure;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.protocol.ApiKeys;

/** Follows Kafka's protocol far enough to fail its two writes, and to keep clients from going round the link. */
final class KafkaProtocol implements FaultProxy.Protocol {
    private final FaultProxy.Connection connection;
    private final WriteFaults sabotage;
    private final Map<Integer, ApiKeys> asked = new ConcurrentHashMap<>();

    KafkaProtocol(FaultProxy.Connection connection) {
        this.connection = connection;
        this.sabotage = connection.link().writes;
    }

    @Override
    public void requests() throws IOException {
        var in = new DataInputStream(new BufferedInputStream(connection.client.getInputStream()));
        while (true) {
            byte[] frame = read(in);
            ApiKeys kind = ApiKeys.forId(ByteBuffer.wrap(frame).getShort(4));
            if (strikes(Failure.NOT_STORED, kind)) {
                return;
            }
            asked.put(ByteBuffer.wrap(frame).getInt(8), kind);
            connection.request(frame, frame.length);
        }
    }

    @Override
    public void answers() throws IOException {
        var in = new DataInputStream(new BufferedInputStream(connection.server.getInputStream()));
        while (true) {
            byte[] frame = read(in);
            ApiKeys kind = asked.remove(ByteBuffer.wrap(frame).getInt(4));
            if (strikes(Failure.STORED, kind)) {
                return;
            }
            if (kind != ApiKeys.FETCH) {
                advertiseLink(frame);
            }
            connection.answer(frame, frame.length);
        }
    }

    private boolean strikes(Failure way, ApiKeys kind) {
        return (kind == ApiKeys.PRODUCE || kind == ApiKeys.OFFSET_COMMIT) && sabotage.strikes(way, kind.name);
    }

    /** The broker names itself in its answers, always as a host and then a port. */
    private void advertiseLink(byte[] frame) {
        byte[] broker = address(connection.link().target());
        for (int at = 0; at + broker.length <= frame.length; at++) {
            if (Arrays.equals(frame, at, at + broker.length, broker, 0, broker.length)) {
                System.arraycopy(address(connection.link().port()), 0, frame, at, broker.length);
            }
        }
    }

    private static byte[] address(int port) {
        return ByteBuffer.allocate(13)
                .put("127.0.0.1".getBytes(US_ASCII))
                .putInt(port)
                .array();
    }

    private static byte[] read(DataInputStream in) throws IOException {
        int length = in.readInt();
        byte[] frame = ByteBuffer.allocate(4 + length).putInt(length).array();
        in.readFully(frame, 4, length);
        return frame;
    }
}

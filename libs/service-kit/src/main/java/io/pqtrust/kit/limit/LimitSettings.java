package io.pqtrust.kit.limit;

import io.pqtrust.kit.StartupException;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The limits that an operator may move. Each holds for one replica.
 *
 * @param operatorRate calls a second with one operator's token
 * @param userRate calls a second as one user, or with one enrolment code
 * @param addressRate calls a second from one address without a valid token
 * @param addressWork how much time in each second may go on cryptography for one address whose calls do not
 *     authenticate. {@code 4s} allows four cores
 * @param proxies the addresses or ranges whose {@code X-Forwarded-For} is believed, such as {@code
 *     10.0.4.0/24,10.0.9.7}
 * @param streams how many streams may be open at once. 0 means half of the connections, up to 1,000
 * @param userStreams how many streams one identity may have open
 * @param connections the most connections to each of the REST and gRPC ports. 0 sets it from the size of the heap
 * @param bodyMemory the memory for the bodies of all calls in progress, such as {@code 64MB}. 0 means a sixteenth of
 *     the heap
 * @param bodyTime how long a request's body may take to arrive
 */
@ConfigurationProperties("pqtrust.limit")
public record LimitSettings(
        @DefaultValue("20000") int operatorRate,
        @DefaultValue("2000") int userRate,
        @DefaultValue("20000") int addressRate,
        @DefaultValue("500ms") Duration addressWork,
        @DefaultValue List<String> proxies,
        @DefaultValue("0") int streams,
        @DefaultValue("16") int userStreams,
        @DefaultValue("0") int connections,
        @DefaultValue("0") DataSize bodyMemory,
        @DefaultValue("30s") Duration bodyTime) {
    /** The largest request: a record of the largest size, in base64, with room to spare. */
    public static final int MAX_BODY_BYTES = 2 << 20;

    /** A request's line and headers together, or a gRPC call's metadata. An OIDC token can have half of this. */
    public static final int MAX_HEADER_BYTES = 16 << 10;

    /** For the service itself, its caches, two password hashes and the bodies. */
    private static final long RESERVED_HEAP = 176 << 20;

    /** A connection in mid-request holds Tomcat's buffers, a thread's stack and a small body. */
    private static final long HEAP_PER_CONNECTION = 160 << 10;

    public LimitSettings {
        require(operatorRate > 0, "OPERATOR_RATE", "1 or more");
        require(userRate > 0, "USER_RATE", "1 or more");
        require(addressRate > 0, "ADDRESS_RATE", "1 or more");
        require(addressWork.isPositive(), "ADDRESS_WORK", "a time such as 500ms");
        require(streams >= 0, "STREAMS", "1 or more");
        require(userStreams > 0, "USER_STREAMS", "1 or more");
        require(connections >= 0, "CONNECTIONS", "1 or more");
        require(bodyTime.toMillis() > 0, "BODY_TIME", "a time such as 30s");
        long heap = Runtime.getRuntime().maxMemory();
        // One address gets half, and must be able to send the largest body.
        long least = 2L * MAX_BODY_BYTES;
        bodyMemory = bodyMemory.toBytes() == 0 ? DataSize.ofBytes(Math.max(least, heap / 16)) : bodyMemory;
        require(bodyMemory.toBytes() >= least, "BODY_MEMORY", "4MB or more");
        connections =
                connections > 0 ? connections : Math.clamp((heap - RESERVED_HEAP) / HEAP_PER_CONNECTION, 128, 8192);
        streams = streams > 0 ? streams : Math.clamp(connections / 2, 1, 1000);
    }

    private static void require(boolean holds, String name, String value) {
        if (!holds) {
            throw new StartupException(
                    "A limit is out of range.", "Set PQTRUST_LIMIT_" + name + " to " + value + ", or unset it.");
        }
    }
}

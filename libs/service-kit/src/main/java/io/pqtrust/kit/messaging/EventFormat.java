package io.pqtrust.kit.messaging;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.pqtrust.api.Formats;
import java.util.Optional;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;

/** An event's format version. It is in a header, so that it can be read even if the value cannot. */
final class EventFormat {
    private static final String HEADER = "pqtrust-version";
    private static final int VERSION = 1;

    private EventFormat() {}

    static void mark(Headers headers) {
        headers.add(HEADER, Integer.toString(VERSION).getBytes(US_ASCII));
    }

    /** Why the event must not be read, if a later release wrote it in a newer format. */
    static Optional<String> refusal(Headers headers) {
        return Optional.ofNullable(headers.lastHeader(HEADER))
                .map(Header::value)
                .map(value -> new String(value, US_ASCII))
                .filter(text -> text.matches("[0-9]{1,9}"))
                .map(Integer::parseInt)
                .filter(version -> Formats.isLater(version, VERSION))
                .map(version -> Formats.later("it", version, VERSION));
    }
}

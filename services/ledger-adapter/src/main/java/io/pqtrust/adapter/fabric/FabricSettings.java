package io.pqtrust.adapter.fabric;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How to reach this organisation's peer, and as whom.
 *
 * @param peer its {@code HOST:PORT}
 * @param tlsRoot a PEM file with the authority of its TLS certificate
 * @param tlsName the name in that certificate, if it is not the host
 * @param mspDir a client's MSP folder, as Fabric's tools write it
 * @param timeout the deadline of each call: evaluate, endorse, submit, and the wait for the commit
 */
public record FabricSettings(
        String peer, Path tlsRoot, Optional<String> tlsName, String mspId, Path mspDir, Duration timeout) {
    static final String PEER = "PQTRUST_FABRIC_PEER";
    static final String TLS_ROOT = "PQTRUST_FABRIC_TLS_ROOT";
    static final String TLS_NAME = "PQTRUST_FABRIC_TLS_NAME";
    static final String MSP_ID = "PQTRUST_LEDGER_ORGANISATION";
    static final String MSP_DIR = "PQTRUST_FABRIC_MSP_DIR";
    static final String TIMEOUT = "PQTRUST_FABRIC_TIMEOUT_SECONDS";

    /**
     * Reads the settings by their variables' names.
     *
     * @throws IllegalArgumentException naming the one that is missing or wrong
     */
    public static FabricSettings read(Function<String, @Nullable String> variables) {
        Function<String, Optional<String>> optional = name ->
                Optional.ofNullable(variables.apply(name)).map(String::strip).filter(value -> !value.isEmpty());
        Function<String, String> required =
                name -> optional.apply(name).orElseThrow(() -> new IllegalArgumentException(name + " is not set"));
        String peer = required.apply(PEER);
        if (!peer.matches("([\\w.-]+|\\[[0-9a-fA-F:]+]):\\d{1,5}")) {
            throw new IllegalArgumentException(PEER + " must be HOST:PORT, not '" + peer + "'");
        }
        String seconds = optional.apply(TIMEOUT).orElse("60");
        if (!seconds.matches("[1-9]\\d{0,5}")) {
            throw new IllegalArgumentException(TIMEOUT + " must be a positive whole number, not '" + seconds + "'");
        }
        return new FabricSettings(
                peer,
                Path.of(required.apply(TLS_ROOT)),
                optional.apply(TLS_NAME),
                required.apply(MSP_ID),
                Path.of(required.apply(MSP_DIR)),
                Duration.ofSeconds(Long.parseLong(seconds)));
    }
}

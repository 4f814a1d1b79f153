package io.pqtrust.adapter.fabric;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How to reach this organisation's peers, and as whom.
 *
 * @param peers in the order in which they are tried
 * @param tlsRoot a PEM file with the authorities of their TLS certificates
 * @param tlsClient for peers that ask for a client certificate
 * @param mspDir a client's MSP folder, as Fabric's tools write it
 * @param timeout the deadline of each call: evaluate, endorse, submit, and the wait for the commit
 */
public record FabricSettings(
        List<Address> peers,
        Path tlsRoot,
        Optional<TlsClient> tlsClient,
        String mspId,
        Path mspDir,
        ChaincodePins pins,
        Duration timeout) {

    /** A peer, and the name in its TLS certificate if that is not its host. */
    public record Address(String hostAndPort, Optional<String> tlsName) {}

    /** PEM files. */
    public record TlsClient(Path certificate, Path key) {}

    /** {@code HOST:PORT} of your organisation's peers, separated by commas. Required on Fabric. */
    static final String PEER = "PQTRUST_FABRIC_PEER";
    /** A PEM file with the CAs of the peers' TLS certificates. Required on Fabric: TLS cannot be turned off. */
    static final String TLS_ROOT = "PQTRUST_FABRIC_TLS_ROOT";
    /** The name in the peers' certificates, if it is not the host: one name, or one for each peer. */
    static final String TLS_NAME = "PQTRUST_FABRIC_TLS_NAME";
    /** A PEM file with a TLS client certificate, for peers that set {@code clientAuthRequired}. */
    static final String TLS_CERT = "PQTRUST_FABRIC_TLS_CERT";
    /** A PEM file with the unencrypted key of the TLS client certificate. */
    static final String TLS_KEY = "PQTRUST_FABRIC_TLS_KEY";

    static final String MSP_ID = "PQTRUST_LEDGER_ORGANISATION";
    /** A client's MSP folder, whose key is ECDSA and unencrypted. Required on Fabric. */
    static final String MSP_DIR = "PQTRUST_FABRIC_MSP_DIR";
    /** The expected chaincode definitions, as {@code [CHANNEL/]NAME:VERSION:SEQUENCE}, where not 1 and 1. */
    static final String PINS = "PQTRUST_FABRIC_PINS";
    /** The deadline of each call to a peer, in seconds. It is 60 if unset. */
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
        String seconds = optional.apply(TIMEOUT).orElse("60");
        if (!seconds.matches("[1-9]\\d{0,5}")) {
            throw new IllegalArgumentException(TIMEOUT + " must be a positive whole number, not '" + seconds + "'");
        }
        return new FabricSettings(
                addresses(
                        list(required.apply(PEER)),
                        optional.apply(TLS_NAME).map(FabricSettings::list).orElse(List.of())),
                Path.of(required.apply(TLS_ROOT)),
                optional.apply(TLS_CERT)
                        .or(() -> optional.apply(TLS_KEY))
                        .map(either ->
                                new TlsClient(Path.of(required.apply(TLS_CERT)), Path.of(required.apply(TLS_KEY)))),
                required.apply(MSP_ID),
                Path.of(required.apply(MSP_DIR)),
                ChaincodePins.parse(
                        optional.apply(PINS).map(FabricSettings::list).orElse(List.of())),
                Duration.ofSeconds(Long.parseLong(seconds)));
    }

    private static List<Address> addresses(List<String> peers, List<String> names) {
        if (names.size() > 1 && names.size() != peers.size()) {
            throw new IllegalArgumentException(TLS_NAME + " must hold one name, or one for each peer");
        }
        List<Address> addresses = new ArrayList<>();
        for (String peer : peers) {
            if (!peer.matches("([\\w.-]+|\\[[0-9a-fA-F:]+]):\\d{1,5}")) {
                throw new IllegalArgumentException(
                        PEER + " must be HOST:PORT, or several with commas, not '" + peer + "'");
            }
            addresses.add(new Address(
                    peer,
                    names.stream().skip(names.size() > 1 ? addresses.size() : 0).findFirst()));
        }
        return List.copyOf(addresses);
    }

    private static List<String> list(String text) {
        return Arrays.stream(text.split(",", -1)).map(String::strip).toList();
    }
}

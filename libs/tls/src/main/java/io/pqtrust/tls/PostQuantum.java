package io.pqtrust.tls;

import io.pqtrust.api.Arguments;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.bouncycastle.jsse.BCSSLParameters;

/** How much of a connection must resist a quantum computer. */
public enum PostQuantum {
    /** Post-quantum wherever the peer can, and otherwise classical TLS 1.3 or 1.2. */
    PREFERRED,
    /** Only a hybrid key exchange, so that recorded traffic stays secret. Certificates may be classical. */
    KEY_EXCHANGE,
    /** The hybrid key exchange, and post-quantum signatures in the handshake and all along the peer's chain. */
    REQUIRED;

    private static final List<String> HYBRID_GROUPS =
            List.of("X25519MLKEM768", "SecP256r1MLKEM768", "SecP384r1MLKEM1024");
    private static final List<String> CLASSICAL_GROUPS = List.of("x25519", "secp256r1", "secp384r1", "secp521r1");

    private static final List<String> ML_DSA = List.of("mldsa65", "mldsa87", "mldsa44");
    private static final List<String> SLH_DSA = Stream.of("sha2", "shake")
            .flatMap(hash ->
                    Stream.of("128s", "128f", "192s", "192f", "256s", "256f").map(set -> "slhdsa_" + hash + "_" + set))
            .toList();
    private static final List<String> CLASSICAL_SIGNATURES = List.of(
            "ed25519",
            "ed448",
            "ecdsa_secp256r1_sha256",
            "ecdsa_secp384r1_sha384",
            "ecdsa_secp521r1_sha512",
            "rsa_pss_rsae_sha256",
            "rsa_pss_rsae_sha384",
            "rsa_pss_rsae_sha512",
            "rsa_pkcs1_sha256",
            "rsa_pkcs1_sha384",
            "rsa_pkcs1_sha512");

    private static final List<String> TLS_13_SUITES =
            List.of("TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256", "TLS_AES_128_GCM_SHA256");
    private static final List<String> TLS_12_SUITES = List.of(
            "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384", "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256", "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256");

    /** Reads a name as {@link #toString} prints it, in any case. */
    public static Optional<PostQuantum> parse(String text) {
        Arguments.required(text, "text");
        return Arrays.stream(values())
                .filter(level -> level.name().equalsIgnoreCase(text.strip().replace('-', '_')))
                .findFirst();
    }

    void applyTo(BCSSLParameters parameters) {
        boolean classicalExchange = this == PREFERRED;
        List<String> classicalSignatures = this == REQUIRED ? List.of() : CLASSICAL_SIGNATURES;
        parameters.setProtocols(join(List.of("TLSv1.3"), classicalExchange ? List.of("TLSv1.2") : List.of()));
        parameters.setCipherSuites(join(TLS_13_SUITES, classicalExchange ? TLS_12_SUITES : List.of()));
        parameters.setUseCipherSuitesOrder(true);
        parameters.setNamedGroups(join(HYBRID_GROUPS, classicalExchange ? CLASSICAL_GROUPS : List.of()));
        // A client that can do the hybrid exchange gets it, even at the cost of a second round.
        parameters.setUseNamedGroupsOrder(true);
        parameters.setEarlyKeyShares(
                join(List.of("X25519MLKEM768"), classicalExchange ? List.of("x25519") : List.of()));
        parameters.setSignatureSchemes(join(ML_DSA, classicalSignatures));
        parameters.setSignatureSchemesCert(join(List.of(join(ML_DSA, SLH_DSA)), classicalSignatures));
    }

    private static String[] join(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toArray(String[]::new);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

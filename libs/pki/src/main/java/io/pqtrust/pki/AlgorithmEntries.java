package io.pqtrust.pki;

import io.pqtrust.api.ca.v1.AlgorithmEntry;
import io.pqtrust.crypto.Algorithm;
import java.util.Locale;

/** The catalogue as the API and the command line show it. */
public final class AlgorithmEntries {
    private AlgorithmEntries() {}

    public static AlgorithmEntry.Builder of(Algorithm algorithm) {
        AlgorithmEntry.Builder entry = AlgorithmEntry.newBuilder()
                .setName(algorithm.name())
                .setKind(text(algorithm.kind()))
                .setStatus(text(algorithm.status()))
                .setOid(algorithm.oid())
                .setLevel(algorithm.level())
                .setPublicKeyBytes(algorithm.publicKeyBytes())
                .addAllAliases(algorithm.aliases());
        return algorithm.kind() == Algorithm.Kind.KEM
                ? entry.setCiphertextBytes(algorithm.outputBytes())
                : entry.setSignatureBytes(algorithm.outputBytes());
    }

    private static String text(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

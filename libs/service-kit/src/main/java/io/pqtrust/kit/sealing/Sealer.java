package io.pqtrust.kit.sealing;

import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import org.springframework.stereotype.Component;

/** Seals secrets for the database under a data key, which is stored sealed under the master key. */
@Component
public final class Sealer {

    private final Secret dataKey;

    Sealer(MasterKeys keys) {
        dataKey = keys.dataKey();
    }

    /** The context names the row, so that a sealed value moved to another row does not open. */
    public byte[] seal(String context, Secret value) {
        return SealedBox.seal(dataKey, context, value);
    }

    public Secret open(String context, byte[] sealed) {
        return SealedBox.open(dataKey, context, sealed)
                .orElseThrow(
                        () -> new IllegalStateException("the sealed " + context + " has been altered in the database"));
    }

    /** A hash that cannot be tried against guesses without the master key. */
    public byte[] fingerprint(byte[] input) {
        return dataKey.derive(Transcript.of("fingerprint")).mac(input);
    }
}

package io.pqtrust.kit.sealing;

import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.RevisionCache;
import io.pqtrust.kit.database.Revisions;
import java.security.MessageDigest;
import org.springframework.stereotype.Component;

/**
 * Seals secrets for the database under a data key, which is stored sealed under the master key. Every column that holds
 * such values needs a {@link SealedColumn}.
 */
@Component
public final class Sealer {
    private final MasterKeys keys;
    private final RevisionCache<String, DataKeys> current;

    /** Perhaps out of date, so good only for opening. */
    private volatile DataKeys known;

    Sealer(MasterKeys keys, Revisions revisions) {
        this.keys = keys;
        current = revisions.cache(Revisions.RULES);
        known = keys.read();
    }

    /** The context names the row, so that a sealed value moved to another row does not open. */
    public byte[] seal(String context, Secret value, CallContext call) {
        return SealedBox.seal(current(call).current(), context, value);
    }

    public Secret open(String context, byte[] sealed) {
        return known.open(context, sealed)
                .or(() -> read().open(context, sealed))
                .orElseThrow(
                        () -> new IllegalStateException("the sealed " + context + " has been altered in the database"));
    }

    /** A hash that cannot be tried against guesses without the master key. */
    public byte[] fingerprint(byte[] input, CallContext call) {
        return fingerprint(current(call).current(), input);
    }

    /** Whether that is the input's fingerprint, under the present data key or an earlier one. */
    public boolean isFingerprint(byte[] fingerprint, byte[] input) {
        return read().all().stream().anyMatch(key -> MessageDigest.isEqual(fingerprint(key, input), fingerprint));
    }

    private static byte[] fingerprint(Secret dataKey, byte[] input) {
        return dataKey.derive(Transcript.of("fingerprint")).mac(input);
    }

    /** A rotation on any replica holds for every call that starts after it. */
    private DataKeys current(CallContext call) {
        return current.get("data keys", _ -> read(), call);
    }

    private DataKeys read() {
        DataKeys read = keys.read();
        known = read;
        return read;
    }
}

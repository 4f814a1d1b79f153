package io.pqtrust.pki;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Transcript;
import java.util.function.BooleanSupplier;

/**
 * The checks that have passed in this process, each by a hash of all its input. It is only for checks whose result
 * follows from those bytes alone, and never from the time, a status or a trust list, so a hit changes no verdict.
 */
public final class VerdictCache {
    /** About 4 MB. */
    private static final int ENTRIES = 32_768;

    private static final Cache<ByteString, Boolean> PASSED =
            CacheBuilder.newBuilder().maximumSize(ENTRIES).build();

    private VerdictCache() {}

    /** Runs the check, unless it has passed before for this input. A failure is not remembered. */
    public static boolean passes(Transcript input, BooleanSupplier check) {
        ByteString key = ByteString.copyFrom(input.hash());
        if (PASSED.getIfPresent(key) != null) {
            return true;
        }
        boolean passed = check.getAsBoolean();
        if (passed) {
            PASSED.put(key, true);
        }
        return passed;
    }

    /** {@link PublicKey#verifies}, once for each key, message and signature. */
    public static boolean verifies(PublicKey key, byte[] message, byte[] signature) {
        return passes(
                Transcript.of("verified signature")
                        .add(key.hash())
                        .add(Sha256.of(message))
                        .add(Sha256.of(signature)),
                () -> key.verifies(message, signature));
    }

    /** For an experiment that plays several parties in one process, each of which must pay for its own checks. */
    public static void clear() {
        PASSED.invalidateAll();
    }
}

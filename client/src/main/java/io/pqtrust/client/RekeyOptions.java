package io.pqtrust.client;

import io.pqtrust.api.Arguments;
import io.pqtrust.crypto.Algorithm;
import org.jspecify.annotations.Nullable;

/** How a user's keys are replaced. Immutable: each {@code with} gives a new value. */
public final class RekeyOptions {
    private final @Nullable Algorithm signature;
    private final @Nullable Algorithm kem;
    private final boolean keepOld;

    private RekeyOptions(@Nullable Algorithm signature, @Nullable Algorithm kem, boolean keepOld) {
        this.signature = signature;
        this.kem = kem;
        this.keepOld = keepOld;
    }

    /** The same algorithms as before, and the old certificates revoked as superseded. */
    public static RekeyOptions defaults() {
        return new RekeyOptions(null, null, false);
    }

    public RekeyOptions withSignature(Algorithm signature) {
        Arguments.required(signature, "signature");
        return new RekeyOptions(
                RefusedException.checking(() -> signature.require(Algorithm.Kind.SIGNATURE)), kem, keepOld);
    }

    public RekeyOptions withKem(Algorithm kem) {
        Arguments.required(kem, "kem");
        return new RekeyOptions(signature, RefusedException.checking(() -> kem.require(Algorithm.Kind.KEM)), keepOld);
    }

    /** Leaves the old certificates valid until they expire. */
    public RekeyOptions keepingOld() {
        return new RekeyOptions(signature, kem, true);
    }

    /** Null for the same as before. */
    public @Nullable Algorithm signature() {
        return signature;
    }

    /** Null for the same as before. */
    public @Nullable Algorithm kem() {
        return kem;
    }

    public boolean keepOld() {
        return keepOld;
    }
}

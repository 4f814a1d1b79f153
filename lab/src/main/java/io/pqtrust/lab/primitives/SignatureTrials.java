package io.pqtrust.lab.primitives;

import static java.util.Objects.requireNonNull;

import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.lab.algorithms.Implementation;
import io.pqtrust.lab.algorithms.Keys;
import io.pqtrust.lab.measure.CheckedOperation;
import io.pqtrust.lab.measure.Meter;
import io.pqtrust.lab.measure.Timing;
import io.pqtrust.lab.measure.WrongResultException;
import io.pqtrust.lab.result.Row;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A key must sign, a signature must verify, and verification must refuse another message. */
final class SignatureTrials {

    private final Implementation implementation;
    private final byte[] message = Randomness.bytes(Primitives.MESSAGE_BYTES);
    private byte[] signature = {};
    private @Nullable Keys keys;
    private int longest;

    SignatureTrials(Implementation implementation) {
        this.implementation = implementation;
    }

    Row measure(Duration budget) {
        Map<String, Timing> timings = Meter.measure(
                budget,
                List.of(
                        new CheckedOperation<>(Primitives.KEYGEN, implementation::generate, this::adopt),
                        new CheckedOperation<>(Primitives.SIGN, this::renewIfSpent, this::signNext, this::check),
                        new CheckedOperation<>(
                                Primitives.VERIFY,
                                () -> keys().verifies(message, signature),
                                valid -> WrongResultException.unless(valid, "a good signature was refused"))));
        return Row.measured(
                implementation.subject(),
                "",
                timings,
                Map.of(
                        Primitives.PUBLIC_KEY,
                        keys().publicKey().length,
                        Primitives.PRIVATE_KEY,
                        keys().privateKeyBytes(),
                        Primitives.SIGNATURE,
                        longest));
    }

    private void adopt(Keys made) {
        WrongResultException.unless(
                keys == null || !Arrays.equals(keys.publicKey(), made.publicKey()), "the same key was generated twice");
        keys = made;
        signature = made.sign(message);
        WrongResultException.unless(made.verifies(message, signature), "a new key's signature does not verify");
        WrongResultException.unless(
                !made.verifies(Sha256.of(message), signature), "a signature verifies for another message");
    }

    private void renewIfSpent() {
        if (keys().signaturesLeft() < Meter.LARGEST_BATCH) {
            adopt(implementation.generate());
        }
    }

    /** Each message is new, or a deterministic signer would repeat one lucky or unlucky run of rejection sampling. */
    private Map.Entry<byte[], byte[]> signNext() {
        byte[] next = new byte[Primitives.MESSAGE_BYTES];
        ThreadLocalRandom.current().nextBytes(next);
        return Map.entry(next, keys().sign(next));
    }

    private void check(Map.Entry<byte[], byte[]> signed) {
        WrongResultException.unless(keys().verifies(signed.getKey(), signed.getValue()), "a signature does not verify");
        longest = Math.max(longest, signed.getValue().length);
    }

    private Keys keys() {
        return requireNonNull(keys);
    }
}

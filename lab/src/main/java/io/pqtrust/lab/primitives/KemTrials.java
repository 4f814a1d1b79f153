package io.pqtrust.lab.primitives;

import static java.util.Objects.requireNonNull;

import io.pqtrust.crypto.Encapsulation;
import io.pqtrust.crypto.Secret;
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
import org.jspecify.annotations.Nullable;

/** Both sides must reach the same secret, and a new one each time. */
final class KemTrials {
    private final Implementation implementation;
    private @Nullable Keys keys;
    private Secret secret = Secret.random();
    private byte[] ciphertext = {};

    KemTrials(Implementation implementation) {
        this.implementation = implementation;
    }

    Row measure(Duration budget) {
        Map<String, Timing> timings = Meter.measure(
                budget,
                List.of(
                        new CheckedOperation<>(Primitives.KEYGEN, implementation::generate, this::adopt),
                        new CheckedOperation<>(Primitives.ENCAPSULATE, () -> keys().encapsulate(), this::check),
                        new CheckedOperation<>(
                                Primitives.DECAPSULATE, () -> keys().decapsulate(ciphertext), this::requireAgreed)));
        return Row.measured(
                implementation.subject(),
                "",
                timings,
                Map.of(
                        Primitives.PUBLIC_KEY,
                        keys().publicKey().length,
                        Primitives.PRIVATE_KEY,
                        keys().privateKeyBytes(),
                        Primitives.CIPHERTEXT,
                        ciphertext.length));
    }

    private void adopt(Keys made) {
        WrongResultException.unless(
                keys == null || !Arrays.equals(keys.publicKey(), made.publicKey()), "the same key was generated twice");
        keys = made;
        check(made.encapsulate());
    }

    private void check(Encapsulation made) {
        WrongResultException.unless(!made.secret().equals(secret), "the same secret was drawn twice");
        secret = made.secret();
        ciphertext = made.ciphertext();
        requireAgreed(keys().decapsulate(ciphertext));
    }

    private void requireAgreed(Secret recovered) {
        WrongResultException.unless(recovered.equals(secret), "decapsulation gave another secret");
    }

    private Keys keys() {
        return requireNonNull(keys);
    }
}

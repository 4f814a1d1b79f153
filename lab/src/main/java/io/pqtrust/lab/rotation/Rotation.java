package io.pqtrust.lab.rotation;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.lab.measure.CheckedOperation;
import io.pqtrust.lab.measure.Meter;
import io.pqtrust.lab.measure.Stopwatch;
import io.pqtrust.lab.measure.Timing;
import io.pqtrust.lab.measure.WrongResultException;
import io.pqtrust.lab.result.Row;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Times each step of taking one message from one key to the next, and checks every result by decrypting. */
final class Rotation<K, C, T> {
    static final String CONTRACT = "contract";
    static final String COMMIT = "commit";

    private final Scheme<K, C, T> scheme;
    private final ByteString message;
    private final K key;
    private final K next;
    private final C fresh;
    private final T token;

    Rotation(Scheme<K, C, T> scheme) {
        this.scheme = scheme;
        message = ByteString.copyFrom(Randomness.bytes(scheme.messageBytes()));
        key = scheme.generate();
        next = scheme.generate();
        fresh = scheme.encrypt(key, message);
        token = scheme.token(fresh, key, next);
    }

    /** The contract has half of the budget, since on Fabric each of its samples waits for two blocks. */
    Row measure(ContractHost host, Duration budget) {
        Map<String, Timing> timings = new HashMap<>(Meter.measure(budget.dividedBy(2), trials()));
        boolean warm = !budget.isZero();
        if (warm) {
            inContract(host, budget.dividedBy(4), false);
        }
        timings.putAll(inContract(host, budget.dividedBy(4), warm));
        return Row.measured(
                scheme.subject(),
                "",
                timings,
                Map.of(
                        "messageBytes", message.size(),
                        "ciphertextBytes", scheme.ciphertextBytes(fresh).size(),
                        "tokenBytes", scheme.tokenBytes(token).size()));
    }

    private List<CheckedOperation<?>> trials() {
        C updated = scheme.update(fresh, token);
        return List.of(
                new CheckedOperation<>(
                        "keygen", scheme::generate, made -> requireOpens(made, scheme.encrypt(made, message))),
                new CheckedOperation<>("encrypt", () -> scheme.encrypt(key, message), made -> requireOpens(key, made)),
                new CheckedOperation<>(
                        "token",
                        () -> scheme.token(fresh, key, next),
                        made -> requireRotated(scheme.update(fresh, made))),
                new CheckedOperation<>("update", () -> scheme.update(fresh, token), this::requireRotated),
                new CheckedOperation<>("decrypt", () -> scheme.decrypt(next, updated), this::requireMessage));
    }

    /** A ciphertext bears few updates, so each sample stores the fresh one again, off the clock. */
    private Map<String, Timing> inContract(ContractHost host, Duration length, boolean warm) {
        ByteString ciphertextBytes = scheme.ciphertextBytes(fresh);
        ByteString tokenBytes = scheme.tokenBytes(token);
        var contract = new Stopwatch();
        var commit = new Stopwatch();
        long started = System.nanoTime();
        do {
            host.put(scheme, ciphertextBytes).submit();
            Ledger.Endorsed update = contract.time(() -> host.update(scheme, tokenBytes));
            commit.time(() -> {
                update.submit();
                return update;
            });
            requireRotated(scheme.successor(fresh, host.get(scheme)));
        } while (System.nanoTime() - started < length.toNanos());
        return host instanceof FabricHost
                ? Map.of(CONTRACT, contract.timing(warm), COMMIT, commit.timing(warm))
                : Map.of(CONTRACT, contract.timing(warm));
    }

    private void requireRotated(C updated) {
        WrongResultException.unless(!opens(key, updated), "the old key opens an updated ciphertext");
        requireOpens(next, updated);
    }

    private boolean opens(K candidate, C ciphertext) {
        try {
            return scheme.decrypt(candidate, ciphertext).equals(message);
        } catch (ProblemException refused) {
            return false;
        }
    }

    private void requireOpens(K right, C ciphertext) {
        requireMessage(scheme.decrypt(right, ciphertext));
    }

    private void requireMessage(ByteString decrypted) {
        WrongResultException.unless(decrypted.equals(message), "a ciphertext decrypts to another message");
    }
}

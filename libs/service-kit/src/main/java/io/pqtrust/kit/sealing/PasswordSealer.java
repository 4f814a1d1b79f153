package io.pqtrust.kit.sealing;

import io.pqtrust.api.Formats;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Argon2id;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.queue.OverloadedException;
import io.pqtrust.kit.queue.RetryLaterException;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Seals a user's secret under the user's password and then under the master key, so that neither opens it alone.
 * Guesses are counted in the database, and so across replicas.
 */
@Component
public final class PasswordSealer {
    private static final byte VERSION = 1;

    // OWASP's first choice for Argon2id. Two at a time leave a 256 MB heap room for everything else.
    private static final int MEMORY_KIB = 46 << 10;
    private static final int ITERATIONS = 1;
    private static final int MAX_CONCURRENT = 2;
    private static final Duration MAX_WAIT = Duration.ofSeconds(3);

    private static final int SALT_BYTES = 16;
    private static final int HEADER_BYTES = 1 + 2 * Integer.BYTES + SALT_BYTES;
    private static final int MIN_CHARACTERS = 8;
    private static final int MAX_CHARACTERS = 1024;
    private static final int GUESSES = 5;
    private static final Duration WINDOW = Duration.ofMinutes(15);

    private final Sealer sealer;
    private final JdbcClient jdbc;
    private final Clock clock;
    private final Semaphore permits = new Semaphore(MAX_CONCURRENT, true);

    PasswordSealer(Sealer sealer, JdbcClient jdbc, Clock clock) {
        this.sealer = sealer;
        this.jdbc = jdbc;
        this.clock = clock;
    }

    public static void requireAcceptable(String password) {
        int length = password.codePointCount(0, password.length());
        if (length < MIN_CHARACTERS || length > MAX_CHARACTERS) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "a password has " + MIN_CHARACTERS + " to " + MAX_CHARACTERS + " characters");
        }
    }

    /** The context names the row, and is what guesses are counted against. */
    public byte[] seal(String context, String password, Secret value, CallContext call) {
        requireAcceptable(password);
        byte[] header = newHeader();
        byte[] box = SealedBox.seal(withPermit(() -> stretch(password, header, call)), context, value);
        return sealer.seal(
                context,
                Secret.of(ByteBuffer.allocate(HEADER_BYTES + box.length)
                        .put(header)
                        .put(box)
                        .array()),
                call);
    }

    /** Must run outside a transaction, whose rollback would take a wrong guess off the count. */
    public Secret open(String context, String password, byte[] sealed, CallContext call) {
        byte[] content = sealer.open(context, sealed).reveal();
        if (content[0] != VERSION) {
            throw new IllegalStateException(Formats.later("the sealed " + context, content[0] & 0xff, VERSION));
        }
        byte[] box = Arrays.copyOfRange(content, HEADER_BYTES, content.length);
        return guess(
                context,
                call,
                () -> SealedBox.open(stretch(password, content, call), context, box)
                        .orElseThrow(
                                () -> new ProblemException(ProblemCode.CHALLENGE_FAILED, "the password is wrong")));
    }

    /** Runs a costly check of a password, and counts it as a wrong guess unless it returns. */
    public <T> T guess(String context, CallContext call, Supplier<T> trial) {
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            throw new IllegalStateException("a password is tried outside any transaction");
        }
        // An address that is over its work limit is refused here, before it takes a permit or uses up a guess.
        call.charge(Duration.ZERO);
        T result = withPermit(() -> {
            countGuess(context);
            try {
                return trial.get();
            } catch (OverloadedException e) {
                jdbc.sql("UPDATE kit.guesses SET guesses = guesses - 1 WHERE context = ?")
                        .param(context)
                        .update();
                throw e;
            }
        });
        call.authenticated();
        jdbc.sql("DELETE FROM kit.guesses WHERE context = ?").param(context).update();
        return result;
    }

    /** Costs the caller what a wrong guess does, so that it cannot tell that there was nothing to open. */
    public void imitateGuess(String password, CallContext call) {
        call.charge(Duration.ZERO);
        withPermit(() -> stretch(password, newHeader(), call));
    }

    private static byte[] newHeader() {
        return ByteBuffer.allocate(HEADER_BYTES)
                .put(VERSION)
                .putInt(MEMORY_KIB)
                .putInt(ITERATIONS)
                .put(Randomness.bytes(SALT_BYTES))
                .array();
    }

    /** Counts before the password is tried, so guesses made at the same time get no more tries. */
    private void countGuess(String context) {
        record Count(int guesses, Instant until) {}
        Instant now = clock.instant();
        Count count = jdbc.sql("""
                        INSERT INTO kit.guesses (context, guesses, until) VALUES (:context, 1, :until)
                        ON CONFLICT (context) DO UPDATE
                        SET guesses = CASE WHEN guesses.until <= :now THEN 1 ELSE least(guesses.guesses, :most) + 1 END,
                            until = CASE WHEN guesses.until <= :now THEN :until ELSE least(guesses.until, :until) END
                        RETURNING guesses, until""")
                .param("context", context)
                .param("now", Sql.time(now))
                .param("until", Sql.time(now.plus(WINDOW).truncatedTo(ChronoUnit.SECONDS)))
                .param("most", GUESSES)
                .query((row, index) -> new Count(row.getInt("guesses"), Sql.instant(row, "until")))
                .single();
        if (count.guesses() > GUESSES) {
            throw new RetryLaterException(
                    ProblemCode.TOO_MANY_GUESSES,
                    GUESSES + " wrong passwords were tried; try again at " + count.until(),
                    Duration.between(clock.instant(), count.until()));
        }
    }

    private <T> T withPermit(Supplier<T> hash) {
        try {
            if (!permits.tryAcquire(MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new OverloadedException(
                        "this replica checks " + MAX_CONCURRENT + " passwords at once", Duration.ZERO);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProblemException(ProblemCode.UNAVAILABLE, "the service is stopping; try again", e);
        }
        try {
            return hash.get();
        } finally {
            permits.release();
        }
    }

    private static Secret stretch(String password, byte[] header, CallContext call) {
        ByteBuffer fields = ByteBuffer.wrap(header).position(1);
        var argon2 = new Argon2id(fields.getInt(), fields.getInt(), 1);
        byte[] salt = Arrays.copyOfRange(header, fields.position(), HEADER_BYTES);
        return call.compute(() -> argon2.stretch(password, salt));
    }
}

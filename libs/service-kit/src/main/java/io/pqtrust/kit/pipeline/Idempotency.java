package io.pqtrust.kit.pipeline;

import static java.util.Objects.requireNonNull;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.BulkStatement;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.queue.OverloadedException;
import io.pqtrust.kit.sealing.SealedColumn;
import io.pqtrust.kit.sealing.Sealer;
import io.pqtrust.kit.time.RetentionClock;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.springframework.context.annotation.Bean;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Makes a retried write give its first answer. The answer commits with the write, sealed, since it may hold a token. */
@Component
public final class Idempotency {
    private static final Duration KEPT = Duration.ofHours(24);
    public static final Pattern KEY = Pattern.compile("[\\x20-\\x7e]{1,255}");

    private static final BulkStatement INSERT = new BulkStatement("""
            INSERT INTO kit.answers (id, request, answer, created_at)
            SELECT * FROM unnest(?::bytea[], ?::bytea[], ?::bytea[], ?::timestamptz[])""");

    private final JdbcClient jdbc;
    private final TransactionTemplate transactions;
    private final GroupCommit groupCommit;
    private final Sealer sealer;
    private final RetentionClock retention;

    Idempotency(
            JdbcClient jdbc,
            TransactionTemplate transactions,
            GroupCommit groupCommit,
            Sealer sealer,
            RetentionClock retention) {
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.groupCommit = groupCommit;
        this.sealer = sealer;
        this.retention = retention;
    }

    @Bean
    static SealedColumn sealedAnswers() {
        return new SealedColumn("kit.answers", "id", "answer", "'answer ' || encode(id, 'hex')");
    }

    static String requireKey(String key) {
        if (!KEY.matcher(key).matches()) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "an Idempotency-Key has 1 to 255 printable ASCII characters");
        }
        return key;
    }

    <Q, R> R once(
            Operation<Q, R> operation, Q request, Caller caller, String key, Supplier<R> write, CallContext call) {
        requireKey(key);
        byte[] id = Transcript.of("idempotency key")
                .add(caller.access().getNumber())
                .add(caller.id())
                .add(operation.id())
                .add(key)
                .hash();
        Operation.IdempotencyCodec<Q, R> codec = operation.idempotency().orElseThrow();
        byte[] stated = codec.identify(request);
        byte[] fingerprint = sealer.fingerprint(stated, call);
        String context = "answer " + HexFormat.of().formatHex(id);
        Supplier<Optional<R>> earlier = () -> jdbc.sql("SELECT request, answer FROM kit.answers WHERE id = ?")
                .param(id)
                .query((row, index) -> List.of(row.getBytes("request"), row.getBytes("answer")))
                .optional()
                .map(stored -> {
                    if (!sealer.isFingerprint(stored.getFirst(), stated)) {
                        throw new ProblemException(
                                ProblemCode.IDEMPOTENCY_KEY_REUSED,
                                "this Idempotency-Key was used for a different request; choose a new one");
                    }
                    return codec.decode(sealer.open(context, stored.getLast()).reveal(), call);
                });
        Supplier<R> first = () -> {
            R answer = write.get();
            groupCommit.add(
                    call,
                    INSERT,
                    id,
                    fingerprint,
                    sealer.seal(context, Secret.of(codec.encode(answer)), call),
                    retention.latest());
            return answer;
        };
        if (operation.commit() == Operation.Commit.GROUP) {
            try {
                return groupCommit.together(call, first);
            } catch (DuplicateKeyException | ProblemException | CryptoException | OverloadedException e) {
                // Retries are rare, so the first answer is looked for only now. It took the key, and perhaps a code.
                // Nothing of this one was stored, or has left the process.
                return earlier.get().orElseThrow(() -> e);
            }
        }
        return requireNonNull(transactions.execute(transaction -> {
            // A retry that overtakes the first attempt waits here for it to commit or fail.
            Sql.lock(jdbc, context);
            return earlier.get().orElseGet(first);
        }));
    }

    @Scheduled(initialDelayString = "1m", fixedDelayString = "10m")
    void forgetOldAnswers() {
        jdbc.sql("DELETE FROM kit.answers WHERE created_at < ?")
                .param(Sql.time(retention.earliest().minus(KEPT)))
                .update();
    }
}

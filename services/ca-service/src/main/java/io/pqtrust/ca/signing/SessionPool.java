package io.pqtrust.ca.signing;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Signer;
import io.pqtrust.kit.queue.OverloadedException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;

/** A signer that borrows one of its key's sessions for each signature. */
final class SessionPool implements Signer {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    private final BlockingQueue<Signer> idle;
    private final UnaryOperator<Signer> half;

    /** Answers what needs no session. */
    private final Signer sample;

    private SessionPool(BlockingQueue<Signer> idle, UnaryOperator<Signer> half, Signer sample) {
        this.idle = idle;
        this.half = half;
        this.sample = sample;
    }

    static Signer of(List<Signer> sessions) {
        return new SessionPool(
                new ArrayBlockingQueue<>(sessions.size(), true, sessions), session -> session, sessions.getFirst());
    }

    @Override
    public PublicKey publicKey() {
        return half.apply(sample).publicKey();
    }

    @Override
    public AlgorithmIdentifier signatureIdentifier() {
        return half.apply(sample).signatureIdentifier();
    }

    @Override
    public byte[] sign(byte[] message) {
        Signer session = borrow();
        try {
            return half.apply(session).sign(message);
        } finally {
            idle.add(session);
        }
    }

    @Override
    public Signer primary() {
        return new SessionPool(idle, session -> half.apply(session).primary(), sample);
    }

    @Override
    public Optional<Signer> alternative() {
        return half.apply(sample)
                .alternative()
                .map(_ -> new SessionPool(
                        idle, session -> half.apply(session).alternative().orElseThrow(), sample));
    }

    private Signer borrow() {
        try {
            Signer session = idle.poll(LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS);
            if (session == null) {
                throw new OverloadedException("every session of the CA's key is busy", LONGEST_WAIT);
            }
            return session;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProblemException(ProblemCode.UNAVAILABLE, "the service is stopping; try again", e);
        }
    }
}

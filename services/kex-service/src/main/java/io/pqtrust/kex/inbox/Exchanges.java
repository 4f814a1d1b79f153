package io.pqtrust.kex.inbox;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kit.outbox.Outbox;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import java.time.Clock;
import org.springframework.stereotype.Component;

/** Sending and fetching envelopes. The service never sees the key in one. */
@Component
final class Exchanges {
    private final Directory directory;
    private final Inboxes inboxes;
    private final Outbox outbox;
    private final Clock clock;

    Exchanges(Directory directory, Inboxes inboxes, Outbox outbox, Clock clock) {
        this.directory = directory;
        this.inboxes = inboxes;
        this.outbox = outbox;
        this.clock = clock;
    }

    void send(SealedEnvelope envelope, CertificateRef caller) {
        if (!envelope.sender().equals(caller)) {
            throw new ProblemException(
                    ProblemCode.NOT_A_PARTY,
                    "the envelope's sender is certificate " + envelope.sender().serial() + ", and you are logged in as "
                            + caller.serial());
        }
        directory.current().envelope(envelope, clock.instant());
        envelope.content().getEntriesList().forEach(entry -> directory.vouch(CertificateRef.of(entry.getRecipient())));
        if (!inboxes.hold(envelope)) {
            throw new ProblemException(
                    ProblemCode.ALREADY_EXISTS,
                    "envelope " + envelope.id() + " has been sent already, and nobody may overwrite it");
        }
        outbox.add(envelope.toRecord());
    }

    SealedEnvelope fetch(EnvelopeId id, CertificateRef caller) {
        SealedEnvelope envelope = inboxes.find(id)
                .orElseThrow(() -> new ProblemException(ProblemCode.UNKNOWN_ENVELOPE, "there is no envelope " + id));
        if (!envelope.sender().equals(caller) && !inboxes.holds(caller, id)) {
            throw new ProblemException(
                    ProblemCode.NOT_A_PARTY,
                    "envelope " + id + " is someone else's: you did not send it, and it is not in your inbox");
        }
        return envelope;
    }
}

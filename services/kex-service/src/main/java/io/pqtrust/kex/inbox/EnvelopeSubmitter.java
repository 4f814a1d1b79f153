package io.pqtrust.kex.inbox;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kex.prekey.CurrentRules;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.Outbox;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.ExchangeRules;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import java.time.Clock;
import org.springframework.stereotype.Component;

/** Validates a user's envelope, and queues it for the ledger. */
@Component
public final class EnvelopeSubmitter {
    private final CurrentRules currentRules;
    private final Directory directory;
    private final EnvelopeStore envelopes;
    private final Outbox outbox;
    private final Clock clock;

    EnvelopeSubmitter(
            CurrentRules currentRules, Directory directory, EnvelopeStore envelopes, Outbox outbox, Clock clock) {
        this.currentRules = currentRules;
        this.directory = directory;
        this.envelopes = envelopes;
        this.outbox = outbox;
        this.clock = clock;
    }

    public void submit(SealedEnvelope envelope, CertificateRef caller, CallContext call) {
        if (!envelope.sender().equals(caller)) {
            throw new ProblemException(
                    ProblemCode.NOT_A_PARTY,
                    "the envelope's sender is certificate " + envelope.sender().serial() + ", and you are logged in as "
                            + caller.serial());
        }
        ExchangeRules rules = currentRules.get(call);
        // Store it first, so that a replay is reported as a duplicate and not as a spent prekey. A refusal rolls it
        // back.
        if (!envelopes.addPending(envelope, rules.identity(caller))) {
            throw new ProblemException(
                    ProblemCode.ALREADY_EXISTS,
                    "envelope " + envelope.id() + " has been sent already, and nobody may overwrite it");
        }
        rules.envelope(envelope, clock.instant());
        for (EnvelopeEntry entry : envelope.content().getEntriesList()) {
            Chain recipient = directory.validate(CertificateRef.of(entry.getRecipient()), call);
            call.algorithm(recipient.certificate().publicKey().algorithm());
        }
        outbox.add(envelope.toRecord(), call);
    }
}

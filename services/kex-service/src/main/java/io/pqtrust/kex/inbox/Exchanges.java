package io.pqtrust.kex.inbox;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.Delivery;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeDevice;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kex.directory.Known;
import io.pqtrust.kex.directory.PastSigners;
import io.pqtrust.kex.prekey.StockReports;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.Device;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.x509.Serial;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.springframework.stereotype.Component;

/** Shows an envelope, and the evidence for those who signed it, to its parties. */
@Component
public final class Exchanges {
    private final Directory directory;
    private final PastSigners signers;
    private final EnvelopeStore envelopes;
    private final StockReports stocks;
    private final Anchors anchors;
    private final DeliveryReports reports;
    private final Clock clock;

    Exchanges(
            Directory directory,
            PastSigners signers,
            EnvelopeStore envelopes,
            DeliveryReports reports,
            StockReports stocks,
            Anchors anchors,
            Clock clock) {
        this.directory = directory;
        this.signers = signers;
        this.envelopes = envelopes;
        this.reports = reports;
        this.stocks = stocks;
        this.anchors = anchors;
        this.clock = clock;
    }

    /** Its sender waits while it is pending. Nobody else is shown it before it is anchored. */
    public Exchange fetch(EnvelopeId id, Duration wait, CallContext call) {
        return fetch(id, wait, false, call);
    }

    private Exchange fetch(EnvelopeId id, Duration wait, boolean evenIfExpired, CallContext call) {
        EnvelopeStore.Stored stored = envelopes.get(id);
        SealedEnvelope envelope = envelopes.content(id, stored.recordId());
        directory
                .current(call)
                .registry()
                .certificate(CertificateRef.of(envelope.content().getEntries(0).getRecipient()))
                .ifPresent(kem -> call.algorithm(kem.certificate().publicKey().algorithm()));
        Device caller = Device.of(directory.caller(call));
        Person sender = Person.parse(stored.sender());
        boolean sent = sender.equals(caller.person());
        // Read the anchor before the recipients, whose rows appear in the transaction that anchors it.
        Anchor anchor = anchors.await(stored.recordId(), sent ? wait : Duration.ZERO, call);
        List<InboxStore.Slot> slots = reports.slots(id);
        if (!sent) {
            if (slots.stream().noneMatch(slot -> slot.device().person().equals(caller.person()))) {
                throw new ProblemException(
                        ProblemCode.NOT_A_PARTY,
                        "envelope " + id + " is someone else's: you did not send it, and it is not in your inbox");
            }
            if (!evenIfExpired) {
                envelope.requireUnexpired(clock.instant());
            }
        }
        return stored.summary().toBuilder()
                .setAnchor(anchor)
                .setEnvelope(envelope.signed())
                .setAcknowledged(slots.stream().anyMatch(slot -> slot.device().equals(caller) && slot.acknowledged()))
                .addAllRecipients(reports.recipients(sender, stored.summary(), slots, call))
                .build();
    }

    /** The evidence for the identity that signed an envelope, or a confirmation of it, even once the envelope has expired. */
    public Evidence signer(EnvelopeId id, Serial serial, CallContext call) {
        Exchange exchange = fetch(id, Duration.ZERO, true, call);
        SealedEnvelope envelope = SealedEnvelope.of(exchange.getEnvelope());
        if (envelope.sender().serial().equals(serial)) {
            return signers.evidence(envelope.sender(), envelope.time(), call);
        }
        return exchange.getRecipientsList().stream()
                .flatMap(recipient -> recipient.getDevicesList().stream())
                .filter(ExchangeDevice::hasConfirmation)
                .map(device -> KeyConfirmation.of(device.getConfirmation()))
                .filter(confirmation -> confirmation.signer().serial().equals(serial))
                .findFirst()
                .map(confirmation -> signers.evidence(confirmation.signer(), confirmation.time(), call))
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNKNOWN_CERTIFICATE,
                        "certificate " + serial + " signed neither envelope " + id + " nor a confirmation of it"));
    }

    /**
     * Adds to an envelope what its recipient needs to verify it.
     *
     * @param askedFor whether the caller named it. If not, a sender who is no longer valid must not block the inbox
     */
    Delivery deliver(Inboxes.Received received, boolean askedFor, Known known, CallContext call) {
        var delivery = Delivery.newBuilder().setExchange(received.exchange());
        Problems.refusal(() -> {
                    Evidence evidence = signers.evidence(
                            received.envelope().sender(), received.envelope().time(), call);
                    delivery.setEvidenceHash(Known.hashOf(evidence));
                    known.lacking(evidence, delivery.getEvidenceHash()).ifPresent(delivery::setEvidence);
                })
                .filter(_ -> askedFor)
                .ifPresent(refusal -> {
                    throw refusal;
                });
        return delivery.setPrekeysLow(
                        stocks.isLow(received.kem(), received.envelope().id()))
                .build();
    }
}

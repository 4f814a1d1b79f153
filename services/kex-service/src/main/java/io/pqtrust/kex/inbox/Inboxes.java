package io.pqtrust.kex.inbox;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.DeliveryState;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ListExchangesResponse;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kex.prekey.PrekeyChanges;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.kit.outbox.Outbox;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Device;
import io.pqtrust.pki.chain.ExchangeRules;
import io.pqtrust.pki.chain.Registry;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** What a recipient does: listing, receiving and confirming envelopes. The service never sees the key in one. */
@Component
public final class Inboxes {
    private final Directory directory;
    private final EnvelopeStore envelopes;
    private final InboxStore inboxes;
    private final GroupCommit commits;
    private final Outbox outbox;
    private final Anchors anchors;
    private final Clock clock;

    Inboxes(
            Directory directory,
            EnvelopeStore envelopes,
            InboxStore inboxes,
            GroupCommit commits,
            Outbox outbox,
            Anchors anchors,
            Clock clock) {
        this.directory = directory;
        this.envelopes = envelopes;
        this.inboxes = inboxes;
        this.commits = commits;
        this.outbox = outbox;
        this.anchors = anchors;
        this.clock = clock;
    }

    /** An envelope in the caller's inbox, and the caller's KEM certificate that it is for. */
    record Received(Exchange exchange, SealedEnvelope envelope, CertificateRef kem) {}

    ListExchangesResponse list(Page page, boolean onlyWaiting, CallContext call) {
        List<InboxStore.Delivered> fetched = inboxes.after(device(call), page.after(), page.fetch(), onlyWaiting);
        var response = ListExchangesResponse.newBuilder();
        page.items(fetched).forEach(delivered -> response.addExchanges(describe(delivered)));
        page.nextCursor(fetched, InboxStore.Delivered::position).ifPresent(response::setNextCursor);
        return response.build();
    }

    /** The first envelope after the cursor, if one is there or arrives in time. */
    Optional<InboxStore.Delivered> next(String cursor, boolean onlyWaiting, Duration wait, CallContext call) {
        Device device = device(call);
        OptionalLong after = Page.of(1, cursor).after();
        return inboxes.await(
                device.person(),
                wait,
                () -> inboxes.after(device, after, 1, onlyWaiting).stream().findFirst(),
                call);
    }

    /** The envelope with this id. It may still be on its way here, but one that has gone to others is refused at once. */
    InboxStore.Delivered await(EnvelopeId id, Duration wait, CallContext call) {
        var address = new InboxStore.Address(id, device(call));
        Supplier<Optional<InboxStore.Delivered>> look = () -> inboxes.find(address)
                .or(() -> envelopes
                        .find(id)
                        .filter(EnvelopeStore.Stored::anchored)
                        .map(_ -> require(address)));
        return inboxes.await(address.recipient().person(), wait, look, call).orElseGet(() -> require(address));
    }

    Received open(InboxStore.Delivered delivered, CallContext call) {
        SealedEnvelope envelope = envelopes.content(delivered.id(), delivered.recordId());
        CertificateRef kem = addressee(envelope, delivered, call);
        envelope.requireUnexpired(clock.instant());
        return new Received(
                describe(delivered).toBuilder().setEnvelope(envelope.signed()).build(), envelope, kem);
    }

    /**
     * Writes through the call's group commit, and returns the anchor of the caller's confirmation. An earlier one takes
     * precedence, unless the ledger rejected it. Of two that are sent at once, the ledger keeps the first.
     */
    Anchor confirm(KeyConfirmation confirmation, CallContext call) {
        Chain caller = directory.caller(call);
        var address = new InboxStore.Address(confirmation.envelope(), Device.of(caller));
        InboxStore.Delivered delivered = require(address);
        SealedEnvelope envelope = envelopes.content(delivered.id(), delivered.recordId());
        addressee(envelope, delivered, call);
        if (!confirmation.signer().equals(caller.leaf().ref())) {
            throw new ProblemException(
                    ProblemCode.NOT_A_PARTY,
                    "the confirmation's signer is not certificate "
                            + caller.certificate().serial() + ", as which you are logged in");
        }
        new ExchangeRules(directory.current(call), PrekeyChanges.none())
                .confirmation(confirmation, envelope, clock.instant());
        return delivered
                .confirmationId()
                .map(anchors::of)
                .filter(earlier -> earlier.getState() != AnchorState.ANCHOR_STATE_REJECTED)
                .orElseGet(() -> {
                    inboxes.acknowledge(address, outbox.add(confirmation.toRecord(), call), call);
                    return anchors.pending();
                });
    }

    /** Confirms for a call that has no group commit of its own. */
    public void confirmAndCommit(KeyConfirmation confirmation, CallContext call) {
        commits.together(call, () -> confirm(confirmation, call));
    }

    Exchange describe(InboxStore.Delivered delivered) {
        return delivered.summary().toBuilder()
                .setAnchor(anchors.of(delivered.recordId()))
                .setAcknowledged(delivered.confirmationId().isPresent())
                .setState(state(delivered))
                .setCursor(Page.cursor(delivered.position()))
                .build();
    }

    private static DeliveryState state(InboxStore.Delivered delivered) {
        if (delivered.confirmationId().isPresent()) {
            return DeliveryState.DELIVERY_STATE_CONFIRMED;
        }
        return delivered.prekeyLost()
                ? DeliveryState.DELIVERY_STATE_PREKEYS_LOST
                : DeliveryState.DELIVERY_STATE_WAITING;
    }

    private InboxStore.Delivered require(InboxStore.Address address) {
        return inboxes.find(address).orElseThrow(() -> absent(address));
    }

    private ProblemException absent(InboxStore.Address address) {
        EnvelopeId id = address.envelope();
        if (envelopes.find(id).isEmpty()) {
            return EnvelopeStore.unknown(id);
        }
        boolean forOtherDevices = inboxes.slots(List.of(id.toString())).values().stream()
                .flatMap(List::stream)
                .anyMatch(slot ->
                        slot.device().person().equals(address.recipient().person()));
        return new ProblemException(
                ProblemCode.NOT_A_PARTY,
                "envelope " + id + " is not in your inbox"
                        + (forOtherDevices
                                ? ": it went only to your other devices, since this one could not receive keys then;"
                                        + " open it on one of those, or ask its sender for another"
                                : ""));
    }

    /** Finds the KEM certificate through which the envelope reached this inbox, and labels the call with it. */
    private CertificateRef addressee(SealedEnvelope envelope, InboxStore.Delivered delivered, CallContext call) {
        Registry registry = directory.current(call).registry();
        Registration kem = envelope.content().getEntriesList().stream()
                .flatMap(entry -> registry.certificate(CertificateRef.of(entry.getRecipient())).stream())
                .filter(found -> found.identity()
                        .filter(identity -> identity.serial().toString().equals(delivered.serial()))
                        .isPresent())
                .findFirst()
                .orElseThrow();
        call.algorithm(kem.certificate().publicKey().algorithm());
        return kem.ref();
    }

    private Device device(CallContext call) {
        return Device.of(directory.caller(call));
    }
}

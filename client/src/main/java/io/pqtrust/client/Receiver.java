package io.pqtrust.client;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.ConfirmExchangeRequest;
import io.pqtrust.api.kex.v1.Delivery;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeDevice;
import io.pqtrust.api.kex.v1.ExchangeRecipient;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.kex.v1.GetExchangeRequest;
import io.pqtrust.api.kex.v1.GetExchangeSignerRequest;
import io.pqtrust.api.kex.v1.ReceiveExchangeRequest;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.client.internal.AnchorWaiter;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.prekeys.PrekeyReplenisher;
import io.pqtrust.client.internal.transport.UserConnection;
import io.pqtrust.client.internal.trust.PinnedTrust;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.chain.Supersession;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Serial;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Opens envelopes, confirms them, and checks the confirmations of others. */
final class Receiver {
    /** For how many of the latest senders a request names the evidence that is held. */
    private static final int RECENT_SENDERS = 16;

    /** The refusals that mean that a signer, or its CA, is no longer valid. */
    private static final Set<ProblemCode> SIGNER_NOT_VALID = Set.of(
            ProblemCode.CERTIFICATE_REVOKED,
            ProblemCode.CERTIFICATE_HELD,
            ProblemCode.CERTIFICATE_EXPIRED,
            ProblemCode.CERTIFICATE_NOT_YET_VALID,
            ProblemCode.STALE_STATUS,
            ProblemCode.UNTRUSTED,
            ProblemCode.INVALID_CHAIN,
            ProblemCode.POLICY_VIOLATION,
            ProblemCode.UNKNOWN_CERTIFICATE);

    private final UnlockedWallet user;
    private final Registration identity;
    private final UserConnection kex;
    private final PrekeyReplenisher prekeys;
    private final Settings settings;
    private final Executor background;
    private volatile List<Serial> recentSenders = List.of();

    Receiver(
            UnlockedWallet user,
            UserConnection kex,
            PrekeyReplenisher prekeys,
            Settings settings,
            Executor background) {
        this.user = user;
        this.identity = user.wallet().identity().registration();
        this.kex = kex;
        this.prekeys = prekeys;
        this.settings = settings;
        this.background = background;
    }

    /** Recovers the key or, given one that was stored earlier, checks that it is the envelope's. */
    SharedKey receive(PinnedTrust trust, EnvelopeId id, Optional<Secret> stored) {
        PinnedTrust.Held held = trust.heldOfSigners(recentSenders);
        Delivery delivery = kex.call(
                ExchangeServiceGrpc.getReceiveExchangeMethod(),
                ReceiveExchangeRequest.newBuilder()
                        .setId(id.toString())
                        .addAllKnown(held.hashes())
                        .build());
        try {
            SharedKey received = open(trust, id, delivery, held, stored);
            if (stored.isEmpty()) {
                prekeys.afterReceiving(delivery.getPrekeysLow(), background);
            }
            return received;
        } catch (RefusedException e) {
            if (e.is(ProblemCode.PREKEY_DELETED)) {
                throw prekeys.afterMissingPrekey(e);
            }
            throw e;
        }
    }

    private SharedKey open(
            PinnedTrust trust, EnvelopeId id, Delivery delivery, PinnedTrust.Held held, Optional<Secret> stored) {
        return RefusedException.checking(() -> {
            SealedEnvelope envelope = envelopeIn(delivery.getExchange(), id);
            VerifiedUser sender = withDeparture(trust.verifyPastSigner(
                    envelope.sender(), envelope.time(), delivery.getEvidenceHash(), delivery.getEvidence(), held));
            recentSenders = Stream.concat(Stream.of(sender.serial()), recentSenders.stream())
                    .distinct()
                    .limit(RECENT_SENDERS)
                    .toList();
            envelope.requireSignedBy(sender.identity(), sender.consortium());
            envelope.requireUnexpired(settings.clock().instant());
            CertificateChain own = addressee(envelope);
            Secret key = stored.map(kept -> requireKeyOf(envelope, kept))
                    .orElseGet(() -> envelope.open(
                            sender.consortium(),
                            sender.identity(),
                            own.certificate(),
                            user.keyOf(own),
                            prekey -> prekeys.read(
                                    prekey,
                                    envelope.entryFor(own.certificate())
                                            .orElseThrow()
                                            .getFallback(),
                                    own)));
            return new SharedKey(
                    envelope,
                    key,
                    envelope.context(key),
                    List.of(sender),
                    delivery.getExchange().getAnchor());
        });
    }

    /**
     * Deletes a one-time prekey before confirming, so that it is deleted even if the service is down, and a
     * confirmation implies the deletion. Deletes a fallback prekey after confirming, since the confirmation shows that
     * this envelope no longer needs it.
     */
    void acknowledge(SharedKey received) {
        SealedEnvelope envelope = received.envelope();
        addressee(envelope);
        deleteOneTimePrekey(envelope);
        KeyConfirmation confirmation = KeyConfirmation.sign(
                received.peer().consortium(),
                envelope.id(),
                received.key(),
                identity,
                user.identityKey(),
                settings.clock().instant());
        kex.call(
                ExchangeServiceGrpc.getConfirmExchangeMethod(),
                ConfirmExchangeRequest.newBuilder()
                        .setId(envelope.id().toString())
                        .setConfirmation(confirmation.signed())
                        .build());
        for (CertificateChain own : user.wallet().kems()) {
            envelope.entryFor(own.certificate())
                    .filter(EnvelopeEntry::getFallback)
                    .flatMap(PrekeyId::in)
                    .ifPresent(id -> prekeys.releaseFallback(id, own));
        }
    }

    void deleteOneTimePrekey(SealedEnvelope envelope) {
        for (CertificateChain own : user.wallet().kems()) {
            envelope.entryFor(own.certificate()).flatMap(PrekeyId::in).ifPresent(prekeys::deleteOneTime);
        }
    }

    /** Whether the wallet still has the fallback prekey that the envelope used, and so could open it again. */
    boolean holdsFallbackPrekey(SealedEnvelope envelope) {
        return user.wallet().kems().stream()
                .anyMatch(own -> envelope.entryFor(own.certificate())
                        .filter(EnvelopeEntry::getFallback)
                        .flatMap(PrekeyId::in)
                        .filter(prekeys::hasFallback)
                        .isPresent());
    }

    List<VerifiedUser> confirmedBy(PinnedTrust trust, EnvelopeId id, Secret key) {
        IntFunction<Exchange> fetch = wait -> kex.call(
                ExchangeServiceGrpc.getGetExchangeMethod(),
                GetExchangeRequest.newBuilder()
                        .setId(id.toString())
                        .setWaitMillis(wait)
                        .build());
        Exchange exchange = new AnchorWaiter(settings.timeouts())
                .resume("envelope", id, System.nanoTime(), fetch.apply(0), fetch, Exchange::getAnchor);
        requireKeyOf(RefusedException.checking(() -> envelopeIn(exchange, id)), key);
        List<VerifiedUser> confirmers = new ArrayList<>();
        for (ExchangeRecipient recipient : exchange.getRecipientsList()) {
            recipient.getDevicesList().stream()
                    .filter(ExchangeDevice::hasConfirmation)
                    .map(device -> confirmer(trust, id, key, device.getConfirmation()))
                    .filter(Optional::isPresent)
                    .map(Optional::get)
                    .findFirst()
                    .filter(found -> confirmers.stream().noneMatch(found::isSameUserAs))
                    .ifPresent(confirmers::add);
        }
        return List.copyOf(confirmers);
    }

    /** One recipient's wrong tag, lost certificate or silent CA says nothing about the others, so it only fails to count. */
    private Optional<VerifiedUser> confirmer(PinnedTrust trust, EnvelopeId id, Secret key, Signed signed) {
        try {
            return RefusedException.checking(() -> {
                KeyConfirmation confirmation = KeyConfirmation.of(signed);
                VerifiedUser signer = signer(trust, id, confirmation.signer(), confirmation.time());
                confirmation.requireSignedBy(signer.identity(), signer.consortium());
                return Optional.of(signer)
                        .filter(found ->
                                confirmation.envelope().equals(id) && confirmation.proves(key, found.identity()));
            });
        } catch (PqTrustException e) {
            if (ProblemCode.parse(e.code()).filter(SIGNER_NOT_VALID::contains).isPresent()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static SealedEnvelope envelopeIn(Exchange exchange, EnvelopeId id) {
        SealedEnvelope envelope = SealedEnvelope.of(exchange.getEnvelope());
        if (!envelope.id().equals(id)) {
            throw new RefusedException(
                    ProblemCode.UNTRUSTED, "the service gave envelope " + envelope.id() + " in place of " + id);
        }
        return envelope;
    }

    VerifiedUser signer(PinnedTrust trust, EnvelopeId id, CertificateRef signer, Instant signed) {
        Evidence evidence = kex.call(
                ExchangeServiceGrpc.getGetExchangeSignerMethod(),
                GetExchangeSignerRequest.newBuilder()
                        .setId(id.toString())
                        .setSerial(signer.serial().toString())
                        .build());
        return withDeparture(trust.verifyPastSigner(signer, signed, "", evidence, trust.heldOfSigners(List.of())));
    }

    private static VerifiedUser withDeparture(PinnedTrust.Signer signer) {
        return Supersession.departureIn(signer.evidence())
                .map(status -> new VerifiedUser(signer.user(), Departure.of(status)))
                .orElse(signer.user());
    }

    private CertificateChain addressee(SealedEnvelope envelope) {
        return user.wallet().kems().stream()
                .filter(kem -> envelope.entryFor(kem.certificate()).isPresent())
                .findFirst()
                .orElseThrow(
                        () -> new RefusedException(
                                ProblemCode.NOT_A_PARTY,
                                "envelope " + envelope.id() + " is not addressed to "
                                        + user.wallet().name()
                                        + ", or to no certificate that this wallet has; if it went to keys that are lost, ask its sender for another"));
    }

    private static Secret requireKeyOf(SealedEnvelope envelope, Secret key) {
        if (!envelope.commitsTo(key)) {
            throw new RefusedException(ProblemCode.UNKNOWN_KEY, "that is not the key of envelope " + envelope.id());
        }
        return key;
    }
}

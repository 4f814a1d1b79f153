package io.pqtrust.client;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.CreateExchangeRequest;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.kex.v1.GetExchangeRequest;
import io.pqtrust.api.kex.v1.GetPrekeyRequest;
import io.pqtrust.api.kex.v1.PrekeyOffer;
import io.pqtrust.api.kex.v1.PrekeyServiceGrpc;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.client.internal.AnchorWaiter;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.transport.UserConnection;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.envelope.EnvelopeDraft;
import io.pqtrust.pki.envelope.Prekey;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.CertificateRef;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Sends a new key, and another if the first loses the race for a prekey. */
record Sender(UnlockedWallet user, UserConnection kex, Settings settings) {
    static final int ATTEMPTS = 8;

    /** Each attempt verifies the recipients afresh, which also explains a rejection that was no race. */
    SharedKey send(Supplier<List<VerifiedUser>> recipients, SendOptions options) {
        for (int attempt = 1; ; attempt++) {
            List<VerifiedUser> peers = distinct(recipients.get());
            Secret key = Secret.random();
            SealedEnvelope envelope = RefusedException.checking(() -> seal(peers, key, options));
            try {
                return new SharedKey(envelope, key, peers, anchor(envelope));
            } catch (RefusedException e) {
                boolean mayBeRace = e.is(ProblemCode.PREKEY_SPENT)
                        || (e.code().equals(RefusedException.REJECTED)
                                && envelope.content().getEntriesList().stream()
                                        .anyMatch(entry -> PrekeyId.in(entry).isPresent()));
                if (!mayBeRace || attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private static List<VerifiedUser> distinct(List<VerifiedUser> recipients) {
        Map<CertificateRef, VerifiedUser> distinct = new LinkedHashMap<>();
        recipients.forEach(peer -> distinct.putIfAbsent(peer.recipient().ref(), peer));
        return List.copyOf(distinct.values());
    }

    private SealedEnvelope seal(List<VerifiedUser> peers, Secret key, SendOptions options) {
        Instant now = settings.clock().instant();
        var draft = new EnvelopeDraft(
                peers.get(0).consortium(),
                user.wallet().identity().registration(),
                key,
                options.context,
                now,
                options.lifetime);
        for (VerifiedUser peer : peers) {
            Optional<Prekey> prekey = prekey(peer, now.plus(options.lifetime));
            if (prekey.isEmpty() && options.forwardSecrecyRequired) {
                throw new RefusedException(
                        ProblemCode.NO_PREKEY,
                        peer
                                + " has no prekey, so nothing was sent: the key would have no forward secrecy. That user publishes prekeys by logging in, unless they were withdrawn");
            }
            draft.add(peer.recipient(), prekey);
        }
        return draft.sign(user.identityKey());
    }

    private Optional<Prekey> prekey(VerifiedUser peer, Instant neededUntil) {
        PrekeyOffer offer = kex.call(
                PrekeyServiceGrpc.getGetPrekeyMethod(),
                GetPrekeyRequest.newBuilder()
                        .setSerial(peer.recipient().ref().serial().toString())
                        .setIssuerKeyHash(peer.recipient().ref().issuerKeyHash())
                        .build());
        if (!offer.hasBatch()) {
            return Optional.empty();
        }
        SignedPrekeys batch = SignedPrekeys.of(offer.getBatch());
        batch.requireSignedBy(peer.identity(), peer.recipient().certificate(), peer.consortium());
        if (batch.expiresAt().isBefore(neededUntil)) {
            throw new RefusedException(
                    ProblemCode.UNTRUSTED,
                    "the service offered a prekey of " + peer + " that lasts only until " + batch.expiresAt());
        }
        return Optional.of(batch.prekey(new PrekeyId(offer.getId())));
    }

    private Anchor anchor(SealedEnvelope envelope) {
        kex.call(
                ExchangeServiceGrpc.getCreateExchangeMethod(),
                CreateExchangeRequest.newBuilder()
                        .setEnvelope(envelope.signed())
                        .build());
        GetExchangeRequest request =
                GetExchangeRequest.newBuilder().setId(envelope.id().toString()).build();
        Exchange anchored = new AnchorWaiter(settings.timeouts())
                .await(
                        "envelope",
                        envelope.id(),
                        wait -> kex.call(ExchangeServiceGrpc.getGetExchangeMethod(), request),
                        Exchange::getAnchor);
        if (!anchored.getEnvelope().getPayload().equals(envelope.signed().getPayload())) {
            throw new RefusedException(
                    ProblemCode.ALREADY_EXISTS,
                    "another envelope took the id " + envelope.id() + " on the ledger; send again");
        }
        return anchored.getAnchor();
    }
}

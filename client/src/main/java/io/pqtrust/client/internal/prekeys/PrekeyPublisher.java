package io.pqtrust.client.internal.prekeys;

import com.google.protobuf.ByteString;
import io.pqtrust.api.kex.v1.GetPrekeyStockRequest;
import io.pqtrust.api.kex.v1.PrekeyServiceGrpc;
import io.pqtrust.api.kex.v1.PrekeyStock;
import io.pqtrust.api.kex.v1.PublishPrekeysRequest;
import io.pqtrust.api.record.v1.PrekeyBatch;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.client.PqTrustException;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.internal.AnchorWaiter;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.transport.UserConnection;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SignedPrekeys;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Makes prekeys for one of a wallet's KEM certificates, publishes them, and asks what has become of them. */
public record PrekeyPublisher(
        UnlockedWallet user, CertificateChain kem, PrekeyStore store, UserConnection kex, Settings settings) {
    public static final Duration ONE_TIME_LIFETIME = Duration.ofDays(120);

    void publishOneTime(int count, int share, boolean replaces) {
        List<PrivateKey> keys = generate(count);
        publish(draft(keys, share).setReplaces(replaces), keys);
    }

    /** Replaces a stock of which some is lost. It names what is still held, so that those envelopes go on waiting. */
    void replaceLost(int count, int share, Set<PrekeyId> held) {
        List<PrivateKey> keys = generate(count);
        ByteString kept = ByteString.copyFrom(held.stream()
                .map(id -> id.bytes().substring(0, SignedPrekeys.KEPT_ID_BYTES))
                .toList());
        publish(draft(keys, share).setReplaces(true).setKept(kept), keys);
    }

    /**
     * At least one one-time prekey, and a fallback prekey, under one signature. A wallet that holds no earlier KEM
     * certificate cannot open what was sent to one, as when it takes a lost wallet's place, so its batch says that.
     */
    void publishBoth(int count, int share) {
        List<PrivateKey> keys = generate(count + 1);
        publish(
                SignedPrekeys.addFallback(
                        draft(keys.subList(0, count), share)
                                .setReplaces(user.wallet().kems().size() == 1),
                        kem.registration(),
                        keys.get(count).publicKey()),
                keys);
    }

    void publishFallback() {
        PrivateKey key = SignedPrekeys.generateFor(kem.certificate());
        publish(
                SignedPrekeys.draftFallback(
                        kem.registration(), key.publicKey(), settings.clock().instant()),
                List.of(key));
    }

    public PrekeyStock stock() {
        return stock(List.of(), 0);
    }

    /** With a report on these fallback prekeys, which may be for any of the user's certificates. */
    public PrekeyStock stock(List<PrekeyId> fallbacks) {
        return stock(fallbacks, 0);
    }

    private PrekeyStock stock(List<PrekeyId> fallbacks, int waitMillis) {
        return kex.call(
                PrekeyServiceGrpc.getGetPrekeyStockMethod(),
                GetPrekeyStockRequest.newBuilder()
                        .setSerial(kem.serial().toString())
                        .setIssuerKeyHash(kem.ref().issuerKeyHash())
                        .setWaitMillis(waitMillis)
                        .addAllFallback(
                                fallbacks.stream().map(PrekeyId::toString).toList())
                        .build());
    }

    /** The stock once the last batch is on the ledger. */
    PrekeyStock anchored(Duration timeout) {
        return new AnchorWaiter(new Settings.Timeouts(settings.timeouts().call(), timeout))
                .await("the prekey batch of", kem.serial(), wait -> stock(List.of(), wait), PrekeyStock::getAnchor);
    }

    static boolean isPending(PrekeyStock stock) {
        return stock.getAnchor().getState() == AnchorState.ANCHOR_STATE_PENDING;
    }

    private List<PrivateKey> generate(int count) {
        return Stream.generate(() -> SignedPrekeys.generateFor(kem.certificate()))
                .limit(count)
                .toList();
    }

    private PrekeyBatch.Builder draft(List<PrivateKey> oneTime, int share) {
        return SignedPrekeys.draft(
                        kem.registration(),
                        oneTime.stream().map(PrivateKey::publicKey).toList(),
                        settings.clock().instant(),
                        ONE_TIME_LIFETIME)
                .setShare(share);
    }

    /** The private halves are stored before anyone can learn of the public ones. */
    private void publish(PrekeyBatch.Builder content, List<PrivateKey> keys) {
        SignedPrekeys batch = RefusedException.checking(() -> SignedPrekeys.sign(
                kex.consortium(), content, user.keyOf(user.wallet().identityOf(kem))));

        try {
            store.add(batch, keys, kem);
            kex.call(
                    PrekeyServiceGrpc.getPublishPrekeysMethod(),
                    PublishPrekeysRequest.newBuilder().setBatch(batch.signed()).build());
        } catch (PqTrustException e) {
            if (!e.isInDoubt()) {
                store.remove(batch);
            }
            throw e;
        }
    }
}

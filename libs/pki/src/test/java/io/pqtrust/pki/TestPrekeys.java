package io.pqtrust.pki;

import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.PrekeyBatch;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.envelope.EnvelopeDraft;
import io.pqtrust.pki.envelope.Prekey;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.Purpose;
import java.time.Duration;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A signed batch of a user's prekeys. One-time prekeys are good for 120 days. */
public final class TestPrekeys {
    private final TestConsortium consortium;
    private final TestUser holder;
    private final SignedPrekeys batch;

    public TestPrekeys(TestConsortium consortium, TestUser holder, int count, int share) {
        this(
                consortium,
                holder,
                SignedPrekeys.draft(
                                holder.kem(),
                                Stream.generate(TestPrekeys::newKey)
                                        .limit(count)
                                        .toList(),
                                consortium.now(),
                                Duration.ofDays(120))
                        .setShare(share));
    }

    private TestPrekeys(TestConsortium consortium, TestUser holder, PrekeyBatch.Builder content) {
        this.consortium = consortium;
        this.holder = holder;
        batch = SignedPrekeys.sign(consortium.id(), content, holder.identityKey());
    }

    public static TestPrekeys fallback(TestConsortium consortium, TestUser holder) {
        return new TestPrekeys(
                consortium, holder, SignedPrekeys.draftFallback(holder.kem(), newKey(), consortium.now()));
    }

    /** These one-time prekeys, with a fallback prekey after them in the same batch. */
    public TestPrekeys withFallback() {
        return new TestPrekeys(
                consortium, holder, SignedPrekeys.addFallback(batch.content().toBuilder(), holder.kem(), newKey()));
    }

    private static PublicKey newKey() {
        return PrivateKey.generate(Catalogue.ML_KEM_768).publicKey();
    }

    public LedgerRecord record() {
        return batch.toRecord();
    }

    /** The batch with any change, under anyone's signature. */
    public LedgerRecord altered(UnaryOperator<PrekeyBatch.Builder> change, TestUser signer) {
        return LedgerRecord.newBuilder()
                .setPrekeys(Purpose.PREKEYS.sign(
                        consortium.id(),
                        change.apply(batch.content().toBuilder()).build(),
                        signer.identityKey()))
                .build();
    }

    public Prekey prekey(int index) {
        return batch.prekey(batch.ids().get(index));
    }

    /** An envelope to the holder, with a random key, that spends one of these. */
    public SealedEnvelope envelope(TestUser sender, int index) {
        return new EnvelopeDraft(
                        consortium.id(),
                        sender.identity(),
                        Secret.random(),
                        "",
                        consortium.now(),
                        SealedEnvelope.MAX_LIFETIME)
                .add(holder.kem(), Optional.of(prekey(index)))
                .sign(sender.identityKey());
    }
}

package io.pqtrust.kex.prekey;

import com.google.protobuf.ByteString;
import io.pqtrust.crypto.Signer;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kit.outbox.Outbox;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.Prekey;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Does with prekeys what a client would, for a user whose keys this service hosts. */
@Component
public final class PrekeyAgent {
    private final Directory directory;
    private final PrekeyStore store;
    private final Outbox outbox;
    private final Clock clock;

    PrekeyAgent(Directory directory, PrekeyStore store, Outbox outbox, Clock clock) {
        this.directory = directory;
        this.store = store;
        this.outbox = outbox;
        this.clock = clock;
    }

    /** A prekey that the sender may spend. Its batch was verified when it came from the ledger. */
    public Optional<Prekey> offer(CertificateRef holder, Person sender) {
        return store.allowance(holder, sender) < 1
                ? Optional.empty()
                : store.offer(holder)
                        .map(offer -> SignedPrekeys.of(offer.getBatch()).prekey(new PrekeyId(offer.getId())));
    }

    /** Takes a user's prekeys off offer, and returns the id of the record that does it, if there were any. */
    public Optional<ByteString> withdraw(Registration kem, Signer identityKey) {
        if (store.onOffer(kem.ref()).isEmpty()) {
            return Optional.empty();
        }
        SignedPrekeys nothing = SignedPrekeys.sign(
                directory.consortium().id(),
                SignedPrekeys.draft(kem, List.of(), clock.instant(), SealedEnvelope.MAX_LIFETIME)
                        .setReplaces(true),
                identityKey);
        ByteString recordId = outbox.add(nothing.toRecord());
        store.submitted(kem.ref(), recordId);
        return Optional.of(recordId);
    }
}

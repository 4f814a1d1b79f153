package io.pqtrust.kex.prekey;

import com.google.protobuf.ByteString;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Signer;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Device;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.CertificateRef;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * Manages a hosted user's prekeys, as the SDK does for a wallet. The methods that publish must run in a transaction.
 */
@Component
public final class HostedPrekeyClient {
    /** A KEM certificate with its key, and the key of the identity that it is bound to. */
    public record Holder(Chain kem, PrivateKey kemKey, Signer identityKey) {
        CertificateRef ref() {
            return kem.leaf().ref();
        }

        Device owner() {
            return Device.of(kem);
        }
    }

    private final Directory directory;
    private final PrekeyStore store;
    private final FallbackPrekeyStore fallbacks;
    private final HostedPrekeyStore hosted;
    private final PrekeySubmitter submitter;
    private final StockReader stocks;
    private final Clock clock;

    HostedPrekeyClient(
            Directory directory,
            PrekeyStore store,
            FallbackPrekeyStore fallbacks,
            HostedPrekeyStore hosted,
            PrekeySubmitter submitter,
            StockReader stocks,
            Clock clock) {
        this.directory = directory;
        this.store = store;
        this.fallbacks = fallbacks;
        this.hosted = hosted;
        this.submitter = submitter;
        this.stocks = stocks;
        this.clock = clock;
    }

    /**
     * Withdraws the wallet's prekeys, whose private keys this service lacks, and publishes a fallback prekey of its
     * own. Returns the id of the record to wait for, or empty if there is nothing left to do.
     */
    public Optional<ByteString> takeOver(Holder holder, CallContext call) {
        store.lock(holder.ref());
        if (!stocks.of(holder.ref()).share().equals(Optional.of(0)) || store.isPending(holder.ref())) {
            submitter.queue(
                    SignedPrekeys.sign(
                            directory.consortium(call).id(),
                            SignedPrekeys.draft(
                                            holder.kem().leaf(),
                                            List.of(),
                                            clock.instant(),
                                            SealedEnvelope.MAX_LIFETIME)
                                    .setReplaces(true),
                            holder.identityKey()),
                    call);
            return Optional.of(publishFallback(holder, call));
        }
        return maintain(holder, call);
    }

    /**
     * Replaces a fallback prekey that has been used, and deletes those that are no longer needed. If none of this
     * service's was available, returns the id of the record that publishes one.
     */
    public Optional<ByteString> maintain(Holder holder, CallContext call) {
        store.lock(holder.ref());
        hosted.deleteFinished(holder.owner().toString(), call);
        if (store.isPending(holder.ref())) {
            return Optional.empty();
        }
        var own = stocks.of(holder.ref())
                .fallback(clock.instant())
                .flatMap(
                        prekey -> fallbacks.describe(prekey.id(), holder.owner().toString(), call))
                .filter(prekey -> hosted.wrapped(new PrekeyId(prekey.getId())).isPresent());
        if (own.isEmpty()) {
            return Optional.of(publishFallback(holder, call));
        }
        if (own.get().getUsed()) {
            publishFallback(holder, call);
        }
        return Optional.empty();
    }

    private ByteString publishFallback(Holder holder, CallContext call) {
        PrivateKey key = SignedPrekeys.generateFor(holder.kem().certificate());
        SignedPrekeys batch = SignedPrekeys.sign(
                directory.consortium(call).id(),
                SignedPrekeys.draftFallback(holder.kem().leaf(), key.publicKey(), clock.instant()),
                holder.identityKey());
        hosted.add(batch.ids().getFirst(), key, holder.kemKey(), holder.owner(), batch.expiresAt(), call);
        return submitter.queue(batch, call);
    }
}

package io.pqtrust.client.internal.prekeys;

import io.pqtrust.api.kex.v1.PrekeyOffer;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.pki.envelope.Prekey;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.CertificateRef;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The prekeys of one recipient's devices that kex-service has offered to one sender. Each one-time prekey goes to one envelope, so
 * the sender's threads never race each other for one.
 */
public final class PrekeyOffers {
    /** The most that a request may list. */
    public static final int MAX_HELD = 64;

    private static final int MAX_BATCHES = 32;

    /** A verified prekey, to be used together with this KEM certificate. */
    public record Offer(Prekey prekey, CertificateRef kem, Instant expiresAt) {}

    private final VerifiedBatches verified;
    private final Map<PrekeyId, Offer> spare = new LinkedHashMap<>();
    private final Set<PrekeyId> inUse = new HashSet<>();
    private final Set<String> batchHashes = new LinkedHashSet<>();

    public PrekeyOffers(VerifiedBatches verified) {
        this.verified = verified;
    }

    /** The batches that the service need not send again. */
    public synchronized List<String> batchHashes() {
        return List.copyOf(batchHashes);
    }

    /** The ids that the service must not offer again. */
    public synchronized List<String> heldIds() {
        return Stream.concat(inUse.stream(), spare.keySet().stream())
                .limit(MAX_HELD)
                .map(PrekeyId::toString)
                .toList();
    }

    /** Verifies the offers. One whose batch is neither given nor held any longer is left out, and the batch is asked for next time. */
    public List<Offer> verify(VerifiedUser holder, CertificateRef kem, List<PrekeyOffer> offers) {
        List<Offer> result = new ArrayList<>();
        for (PrekeyOffer offer : offers) {
            String hash = offer.getBatchHash();
            Optional<SignedPrekeys> batch = offer.hasBatch()
                    ? Optional.of(verified.verify(holder, hash, offer.getBatch()))
                    : verified.get(holder, hash);
            note(hash, batch.isPresent());
            batch.ifPresent(held -> {
                var id = new PrekeyId(offer.getId());
                result.add(new Offer(held.prekey(id), kem, held.expiresAt(id)));
            });
        }
        return result;
    }

    /** Keeps the one-time prekeys among these for {@link #take}. */
    public synchronized void keep(List<Offer> offers) {
        for (Offer offer : offers) {
            if (isFree(offer) && spare.size() < MAX_HELD) {
                spare.put(offer.prekey.id(), offer);
            }
        }
    }

    /** A spare prekey for this certificate, which is in use until it is {@linkplain #release released}. */
    public synchronized Optional<Offer> take(CertificateRef kem) {
        Optional<Offer> first =
                spare.values().stream().filter(offer -> offer.kem.equals(kem)).findFirst();
        first.map(offer -> offer.prekey.id()).ifPresent(id -> {
            spare.remove(id);
            inUse.add(id);
        });
        return first;
    }

    /** Takes a spare prekey or one of these, or else the fallback prekey among them, and keeps the rest. */
    public synchronized Optional<Offer> keepAndTake(List<Offer> offers, CertificateRef kem) {
        // Another device's spare prekeys may have filled the room.
        offers.stream().filter(this::isFree).findFirst().ifPresent(offer -> spare.put(offer.prekey.id(), offer));
        keep(offers);
        return take(kem)
                .or(() ->
                        offers.stream().filter(offer -> offer.prekey.fallback()).findFirst());
    }

    private boolean isFree(Offer offer) {
        return !offer.prekey.fallback() && !inUse.contains(offer.prekey.id());
    }

    public synchronized void release(Offer offer) {
        inUse.remove(offer.prekey.id());
    }

    /** After a refusal, which shows that what was offered earlier may be spent or withdrawn. */
    public synchronized void forgetSpare() {
        spare.clear();
    }

    private synchronized void note(String hash, boolean held) {
        batchHashes.remove(hash);
        if (held && !hash.isEmpty()) {
            batchHashes.add(hash);
        }
        if (batchHashes.size() > MAX_BATCHES) {
            batchHashes.remove(batchHashes.iterator().next());
        }
    }
}

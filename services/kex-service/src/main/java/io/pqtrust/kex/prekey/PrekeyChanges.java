package io.pqtrust.kex.prekey;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.pki.chain.Device;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.chain.PrekeyRegistry;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.Prekey;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.CertificateRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The prekeys that a batch of ledger records touches, as they stand part-way through it. {@link PrekeyStore#changes}
 * reads them, and {@link PrekeyStore#store} writes the result.
 */
public final class PrekeyChanges implements PrekeyRegistry {
    record Batch(ByteString recordId, SignedPrekeys content, Device owner) {}

    record Spender(CertificateRef holder, String sender) {}

    record FallbackUse(PrekeyId prekey, EnvelopeId envelope) {}

    final Set<ByteString> batchIds = new HashSet<>();
    final Map<PrekeyId, Published> prekeys = new HashMap<>();
    final Map<CertificateRef, Integer> shares = new HashMap<>();
    final Map<Spender, Integer> spending = new HashMap<>();

    final List<Batch> added = new ArrayList<>();
    final Set<PrekeyId> spent = new HashSet<>();

    /** The ids that each has spent in this batch of records, and since the holder's last batch, end to end. */
    final Map<Spender, ByteString> spenders = new HashMap<>();

    final List<FallbackUse> fallbackUses = new ArrayList<>();

    /** The holders who have had a batch of one-time prekeys, which resets every sender's quota. */
    final Set<CertificateRef> restocked = new HashSet<>();

    final Set<CertificateRef> oneTimeWithdrawn = new HashSet<>();
    final Set<CertificateRef> fallbackWithdrawn = new HashSet<>();

    private PrekeyChanges() {}

    /** Knows of no prekey. */
    public static PrekeyChanges none() {
        return new PrekeyChanges();
    }

    @Override
    public Optional<Published> prekey(PrekeyId id, CertificateRef holder) {
        return prekey(id).filter(prekey -> prekey.holder().equals(holder));
    }

    @Override
    public boolean isPublished(PrekeyId id) {
        return prekeys.containsKey(id);
    }

    Optional<Published> prekey(PrekeyId id) {
        return Optional.ofNullable(prekeys.get(id));
    }

    @Override
    public int allowance(CertificateRef holder, Person sender) {
        return shares.getOrDefault(holder, 0) - spending.getOrDefault(new Spender(holder, sender.toString()), 0);
    }

    /** Whether the batch with this record id is on the ledger. */
    public boolean holds(ByteString recordId) {
        return batchIds.contains(recordId);
    }

    /** Adds an anchored batch. */
    public void add(ByteString recordId, SignedPrekeys batch, Device owner) {
        CertificateRef holder = batch.holder();
        boolean replaces = batch.content().getReplaces();
        if (replaces) {
            oneTimeWithdrawn.add(holder);
        }
        if (replaces || batch.fallback().isPresent()) {
            fallbackWithdrawn.add(holder);
            prekeys.replaceAll((_, prekey) ->
                    prekey.holder().equals(holder) && (replaces || prekey.fallback()) ? unavailable(prekey) : prekey);
        }
        if (batch.restocks()) {
            restocked.add(holder);
            shares.put(holder, batch.content().getShare());
            spending.keySet().removeIf(spender -> spender.holder().equals(holder));
            spenders.keySet().retainAll(spending.keySet());
        }
        for (Prekey prekey : batch.prekeys()) {
            int ciphertextBytes = prekey.key().algorithm().outputBytes();
            prekeys.put(
                    prekey.id(),
                    new Published(holder, ciphertextBytes, batch.expiresAt(prekey.id()), true, prekey.fallback()));
        }
        batchIds.add(recordId);
        added.add(new Batch(recordId, batch, owner));
    }

    /** Spends the prekeys of an anchored envelope. */
    public void spend(SealedEnvelope envelope, Person sender) {
        for (EnvelopeEntry entry : envelope.content().getEntriesList()) {
            PrekeyId.in(entry).ifPresent(id -> {
                if (entry.getFallback()) {
                    fallbackUses.add(new FallbackUse(id, envelope.id()));
                    return;
                }
                prekeys.computeIfPresent(id, (_, prekey) -> unavailable(prekey));
                spent.add(id);
                var spender = new Spender(CertificateRef.of(entry.getRecipient()), sender.toString());
                spending.merge(spender, 1, Integer::sum);
                spenders.merge(spender, id.bytes(), ByteString::concat);
            });
        }
    }

    private static Published unavailable(Published prekey) {
        return new Published(prekey.holder(), prekey.ciphertextBytes(), prekey.expiresAt(), false, prekey.fallback());
    }
}

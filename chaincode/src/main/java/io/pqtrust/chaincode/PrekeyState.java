package io.pqtrust.chaincode;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.contract.v1.StoredPrekey;
import io.pqtrust.api.contract.v1.StoredSpending;
import io.pqtrust.api.contract.v1.StoredStock;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.chain.PrekeyRegistry;
import io.pqtrust.pki.envelope.Prekey;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** PqUser's prekeys. Two transactions that spend one read and write the same key, so the ledger commits only one.
 * Using a fallback prekey writes nothing, so any number of envelopes can do it at once. */
final class PrekeyState implements PrekeyRegistry {
    private final BufferedState state;

    PrekeyState(BufferedState state) {
        this.state = state;
    }

    @Override
    public Optional<Published> prekey(PrekeyId id, CertificateRef holder) {
        return state.get(key(id), StoredPrekey.parser())
                .filter(stored -> isOf(holder, stored))
                .map(stored -> {
                    StoredStock stock = stock(holder);
                    return new Published(
                            holder,
                            stored.getCiphertextBytes(),
                            Timestamps.toInstant(stored.getExpiresAt()),
                            stored.getFallback()
                                    ? stock.getFallback().equals(id.bytes())
                                    : stored.getSpentBy().isEmpty() && stored.getBatch() >= stock.getOldestBatch(),
                            stored.getFallback());
                });
    }

    private static boolean isOf(CertificateRef holder, StoredPrekey stored) {
        return stored.hasHolder()
                ? stored.getHolder().equals(holder.toId())
                : stored.getHolderHash().equals(StateKeys.hash(holder.toString()));
    }

    @Override
    public boolean isPublished(PrekeyId id) {
        return state.get(key(id)).isPresent();
    }

    @Override
    public int allowance(CertificateRef holder, Person sender) {
        return stock(holder).getShare() - spending(holder, sender).getSpent();
    }

    /** The keys that admitting this batch reads. */
    static List<String> keys(SignedPrekeys batch) {
        return Stream.concat(
                        Stream.of(key(batch), stockKey(batch.holder())),
                        batch.ids().stream().map(PrekeyState::key))
                .toList();
    }

    /** The keys that judging this envelope's prekeys reads, besides {@link #spendingKeys}. */
    static List<String> keys(SealedEnvelope envelope) {
        return envelope.content().getEntriesList().stream()
                .flatMap(entry -> PrekeyId.in(entry).stream()
                        .flatMap(id -> Stream.of(key(id), stockKey(CertificateRef.of(entry.getRecipient())))))
                .toList();
    }

    /** A count is kept for each sender and recipient, so one sender's envelopes to different users share no key. */
    List<String> spendingKeys(SealedEnvelope envelope, Person sender) {
        return envelope.content().getEntriesList().stream()
                .filter(entry -> !entry.getFallback() && !entry.getPrekeyId().isEmpty())
                .map(entry -> key(CertificateRef.of(entry.getRecipient()), sender))
                .toList();
    }

    boolean holds(SignedPrekeys batch) {
        return state.get(key(batch)).isPresent();
    }

    /** The keys themselves stay in the block: the contract needs only their ids. */
    void add(SignedPrekeys batch) {
        StoredStock after = stockWith(batch);
        for (Prekey prekey : batch.prekeys()) {
            state.put(
                    key(prekey.id()),
                    StoredPrekey.newBuilder()
                            .setVersion(Records.VERSION)
                            .setHolderHash(StateKeys.hash(batch.holder().toString()))
                            .setBatch(after.getNewestBatch())
                            .setFallback(prekey.fallback())
                            .setCiphertextBytes(prekey.key().algorithm().outputBytes())
                            .setExpiresAt(Timestamps.of(batch.expiresAt(prekey.id())))
                            .build());
        }
        state.put(stockKey(batch.holder()), after);
        state.put(key(batch), after);
    }

    void spend(SealedEnvelope envelope, Person sender) {
        for (EnvelopeEntry entry : envelope.content().getEntriesList()) {
            PrekeyId.in(entry).filter(id -> !entry.getFallback()).ifPresent(id -> {
                StoredPrekey prekey = state.get(key(id), StoredPrekey.parser()).orElseThrow();
                state.put(
                        key(id),
                        prekey.toBuilder().setSpentBy(envelope.id().bytes()).build());
                CertificateRef holder = CertificateRef.of(entry.getRecipient());
                StoredSpending spending = spending(holder, sender);
                state.put(
                        key(holder, sender),
                        spending.toBuilder().setSpent(spending.getSpent() + 1).build());
            });
        }
    }

    /** A lone fallback prekey does not count as a batch, so it does not reset the senders' quotas. */
    private StoredStock stockWith(SignedPrekeys batch) {
        StoredStock.Builder stock = stock(batch.holder()).toBuilder().setVersion(Records.VERSION);
        if (batch.restocks()) {
            stock.setNewestBatch(stock.getNewestBatch() + 1)
                    .setShare(batch.content().getShare())
                    .setHashedSpending(true);
        }
        if (batch.content().getReplaces()) {
            stock.setOldestBatch(stock.getNewestBatch()).clearFallback();
        }
        batch.fallback().map(PrekeyId::bytes).ifPresent(stock::setFallback);
        return stock.build();
    }

    private StoredStock stock(CertificateRef holder) {
        return state.get(stockKey(holder), StoredStock.parser()).orElse(StoredStock.getDefaultInstance());
    }

    private StoredSpending spending(CertificateRef holder, Person sender) {
        long batch = stock(holder).getNewestBatch();
        return state.get(key(holder, sender), StoredSpending.parser())
                .filter(spending -> spending.getBatch() == batch)
                .orElse(StoredSpending.newBuilder()
                        .setVersion(Records.VERSION)
                        .setBatch(batch)
                        .build());
    }

    private static String key(PrekeyId id) {
        return "prekey/" + id;
    }

    private static String key(SignedPrekeys batch) {
        return "batch/" + Records.hex(Records.id(batch.toRecord()));
    }

    private String key(CertificateRef holder, Person sender) {
        String key = "spending/" + holder + "/" + key(sender);
        return stock(holder).getHashedSpending() ? StateKeys.hashed(key) : key;
    }

    /** An organisation's name may hold anything, and a key only printable ASCII. */
    static String key(Person user) {
        return Sha256.hex(user.toString().getBytes(UTF_8));
    }

    private static String stockKey(CertificateRef holder) {
        return "stock/" + holder;
    }
}

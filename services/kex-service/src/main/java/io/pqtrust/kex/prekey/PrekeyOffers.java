package io.pqtrust.kex.prekey;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.PrekeyOffer;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kex.directory.Known;
import io.pqtrust.kex.directory.PrekeySource;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/**
 * Chooses prekeys for senders. It goes round each stock from a random start, so that two senders seldom get the same
 * one, here or at another replica or member. Nothing is reserved, so queries cannot exhaust a stock.
 */
@Component
public final class PrekeyOffers implements PrekeySource {
    private static final int MAX_PREKEYS = 64;

    /** As many senders as this can choose at once without two getting the same prekey, if the stock allows. */
    private static final int SHORTEST_ROUND = 32;

    private final Directory directory;
    private final StockReader stocks;
    private final PrekeyStore store;
    private final Clock clock;

    /** For each holder, the place in the round of the prekey that was offered last. */
    private final Cache<CertificateRef, AtomicLong> rounds =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

    PrekeyOffers(Directory directory, StockReader stocks, PrekeyStore store, Clock clock) {
        this.directory = directory;
        this.stocks = stocks;
        this.store = store;
        this.clock = clock;
    }

    @Override
    public List<PrekeyOffer> offer(CertificateRef holder, int count, List<String> held, Known known, CallContext call) {
        requireFew("prekeys", count);
        Stock stock = stocks.of(holder);
        List<Stock.Entry> chosen = oneTime(stock, count, ids(held), call);
        Set<String> sent = new HashSet<>(known.hashes());
        return (chosen.isEmpty() ? stock.fallback(clock.instant()).stream() : chosen.stream())
                .map(entry -> describe(entry, sent))
                .toList();
    }

    /** A one-time prekey from each of the stocks that an envelope draws on, for its sender's next, or an empty offer. */
    public List<PrekeyOffer> next(
            SealedEnvelope envelope, List<Stock> drawnOn, List<String> held, Known known, CallContext call) {
        Set<PrekeyId> taken = ids(held);
        envelope.content().getEntriesList().forEach(entry -> PrekeyId.in(entry).ifPresent(taken::add));
        Set<String> sent = new HashSet<>(known.hashes());
        return drawnOn.stream()
                .map(stock -> oneTime(stock, 1, taken, call).stream()
                        .map(entry -> describe(entry, sent))
                        .findFirst()
                        .orElse(PrekeyOffer.getDefaultInstance()))
                .toList();
    }

    private List<Stock.Entry> oneTime(Stock stock, int count, Set<PrekeyId> held, CallContext call) {
        List<Stock.Entry> free = new ArrayList<>(stock.oneTime(clock.instant()));
        int onOffer = free.size();
        free.removeIf(entry -> held.contains(entry.id()));
        int allowed = stock.allowance(Person.of(directory.caller(call))) - (onOffer - free.size());
        keepOldest(free, Math.max(count, SHORTEST_ROUND));
        List<Stock.Entry> chosen = new ArrayList<>();
        AtomicLong last = rounds.get(
                stock.holder(), _ -> new AtomicLong(ThreadLocalRandom.current().nextLong()));
        while (chosen.size() < Math.min(count, allowed) && !free.isEmpty()) {
            long from = last.get();
            Stock.Entry next = Collections.min(
                    free, (one, other) -> Long.compareUnsigned(place(one) - from - 1, place(other) - from - 1));
            if (last.compareAndSet(from, place(next))) {
                free.removeIf(entry -> entry.id().equals(next.id()));
                chosen.add(next);
            }
        }
        return chosen;
    }

    /** Keeps the fewest old batches that hold this many prekeys, since a sender must fetch each batch that it draws on. */
    private static void keepOldest(List<Stock.Entry> entries, int count) {
        entries.stream()
                .map(entry -> entry.published().expiresAt())
                .sorted()
                .skip(count - 1)
                .findFirst()
                .ifPresent(newest ->
                        entries.removeIf(entry -> entry.published().expiresAt().isAfter(newest)));
    }

    /** An id is a hash, so its first bytes spread the prekeys evenly over the round. */
    private static long place(Stock.Entry entry) {
        return entry.id().bytes().asReadOnlyByteBuffer().getLong();
    }

    private PrekeyOffer describe(Stock.Entry entry, Set<String> sent) {
        var offer = PrekeyOffer.newBuilder().setId(entry.id().bytes()).setBatchHash(Records.hex(entry.batch()));
        if (sent.add(offer.getBatchHash())) {
            offer.setBatch(store.batch(entry.batch()));
        }
        return offer.build();
    }

    private static Set<PrekeyId> ids(List<String> held) {
        requireFew("heldPrekeys", held.size());
        return held.stream().map(PrekeyId::parse).collect(Collectors.toCollection(HashSet::new));
    }

    private static void requireFew(String field, int count) {
        if (count > MAX_PREKEYS) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, field + " may come to at most " + MAX_PREKEYS + " prekeys");
        }
    }
}

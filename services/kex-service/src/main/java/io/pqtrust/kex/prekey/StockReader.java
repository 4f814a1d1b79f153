package io.pqtrust.kex.prekey;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.PrekeyKind;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.database.BatchLoader;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.chain.PrekeyRegistry;
import io.pqtrust.pki.chain.PrekeyRegistry.Published;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.PrekeyKinds;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Reads stocks of prekeys. A holder's one-time prekeys are cached until the next batch changes the stock's revision. Each
 * read brings the ids of those that have been spent since that batch, so it is current on every replica.
 */
@Component
public final class StockReader {
    /**
     * A row for the fallback prekey and, unless the cached prekeys will do, for each batch that has some left; or else one
     * without a batch. Release 0.1.0 counts what is spent without listing it.
     */
    private static final String READ = """
            SELECT asked.holder, share, revision, spending.*, lot.*
            FROM unnest(?::text[], ?::text[]) AS asked (holder, cached)
            LEFT JOIN LATERAL (SELECT share, revision::text FROM prekey_stocks WHERE holder = asked.holder LIMIT 1) stock ON true
            CROSS JOIN LATERAL (
                SELECT coalesce(array_agg(sender), '{}') AS senders, coalesce(array_agg(spent), '{}') AS spent,
                       coalesce(string_agg(ids, ''), '') AS spent_ids,
                       coalesce(revision = cached AND bool_and(length(ids) = 32 * spent) IS NOT false, false) AS cache_holds
                FROM prekey_spending WHERE holder = asked.holder) spending
            LEFT JOIN LATERAL (
                SELECT batch, ciphertext_bytes, expires_at, false AS fallback, false AS used, string_agg(id, '') AS ids
                FROM prekeys WHERE NOT cache_holds AND holder = asked.holder AND available
                GROUP BY batch, ciphertext_bytes, expires_at
                UNION ALL
                SELECT batch, ciphertext_bytes, expires_at, true,
                       (SELECT true FROM fallback_uses WHERE prekey = id LIMIT 1), id
                FROM fallback_prekeys WHERE holder = asked.holder AND available) lot ON true""";

    /** About 4 MB. */
    private static final int CACHED_PREKEYS = 32_768;

    /** What a holder takes in the cache beside its prekeys, in prekeys. */
    private static final int HOLDER_WEIGHT = 8;

    /** The one-time prekeys that were available at some moment while the stock had this revision. */
    private record Listing(String revision, List<Stock.Entry> entries) {}

    /** Allows for the envelopes that are under way, which a stock does not show yet. */
    private static final int UNDER_WAY = 4;

    private final JdbcClient jdbc;
    private final Clock clock;
    private final PrekeyStore store;
    private final BatchLoader<CertificateRef, Stock> shared = new BatchLoader<>(this::read);

    private final Cache<CertificateRef, Listing> listings = Caffeine.newBuilder()
            .maximumWeight(CACHED_PREKEYS)
            .<CertificateRef, Listing>weigher(
                    (_, listing) -> HOLDER_WEIGHT + listing.entries().size())
            .executor(Runnable::run)
            .build();

    /** For each holder, the envelope that last drew on the stock here, if that left it far from low. */
    private final Cache<CertificateRef, EnvelopeId> leftAmple = Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofMinutes(1))
            .executor(Runnable::run)
            .build();

    StockReader(JdbcClient jdbc, PrekeyStore store, Clock clock) {
        this.clock = clock;
        this.jdbc = jdbc;
        this.store = store;
    }

    public Stock of(CertificateRef holder) {
        return shared.load(holder).orElseThrow();
    }

    /** The stocks of an envelope's recipients, in the order of its entries. */
    public List<Stock> of(SealedEnvelope envelope) {
        List<CertificateRef> holders = envelope.content().getEntriesList().stream()
                .map(entry -> CertificateRef.of(entry.getRecipient()))
                .toList();
        if (holders.size() == 1) {
            Stock stock = of(holders.getFirst());
            if (PrekeyKinds.of(envelope) == PrekeyKind.PREKEY_KIND_ONE_TIME
                    && !stock.isLow(UNDER_WAY, clock.instant())) {
                leftAmple.put(stock.holder(), envelope.id());
            }
            return List.of(stock);
        }
        Map<CertificateRef, Stock> stocks = read(Set.copyOf(holders));
        return holders.stream()
                .map(holder -> requireNonNull(stocks.get(holder)))
                .toList();
    }

    /** Whether the stock is low now that this envelope has drawn on it. Its sending has usually shown that it is not. */
    boolean isLow(CertificateRef holder, EnvelopeId after) {
        return !after.equals(leftAmple.getIfPresent(holder)) && of(holder).isLow(0, clock.instant());
    }

    /** Answers from these stocks. A prekey that is in none is looked up, so that its refusal gives the right reason. */
    public PrekeyRegistry registry(List<Stock> stocks) {
        return new PrekeyRegistry() {
            @Override
            public Optional<Published> prekey(PrekeyId id, CertificateRef holder) {
                return find(id).filter(prekey -> prekey.holder().equals(holder));
            }

            @Override
            public boolean isPublished(PrekeyId id) {
                return find(id).isPresent();
            }

            private Optional<Published> find(PrekeyId id) {
                return stocks.stream()
                        .flatMap(stock -> stock.entries().stream())
                        .filter(entry -> entry.id().equals(id))
                        .findFirst()
                        .map(Stock.Entry::published)
                        .or(() ->
                                Optional.ofNullable(store.published(Set.of(id)).get(id)));
            }

            @Override
            public int allowance(CertificateRef holder, Person sender) {
                return stocks.stream()
                        .filter(stock -> stock.holder().equals(holder))
                        .mapToInt(stock -> stock.allowance(sender))
                        .sum();
            }
        };
    }

    private Map<CertificateRef, Stock> read(Set<CertificateRef> holders) {
        List<CertificateRef> asked = List.copyOf(holders);
        Map<CertificateRef, Listing> cached = listings.getAllPresent(asked);
        Map<String, Reading> readings = new HashMap<>();
        asked.forEach(holder -> readings.put(holder.toString(), new Reading(holder)));
        jdbc.sql(READ)
                .param(asked.stream().map(CertificateRef::toString).toArray(String[]::new))
                .param(asked.stream()
                        .map(cached::get)
                        .map(listing -> listing == null ? "" : listing.revision())
                        .toArray(String[]::new))
                .query(row -> {
                    requireNonNull(readings.get(row.getString("holder"))).add(row);
                });
        Map<CertificateRef, Stock> stocks = new HashMap<>();
        for (Reading reading : readings.values()) {
            List<Stock.Entry> entries = new ArrayList<>(reading.oneTime);
            if (reading.cacheHolds) {
                entries.addAll(requireNonNull(cached.get(reading.holder)).entries());
                entries.removeIf(entry -> reading.spentIds.contains(entry.id()));
            } else if (reading.revision != null) {
                listings.put(reading.holder, new Listing(reading.revision, reading.oneTime));
            }
            entries.addAll(reading.fallback);
            stocks.put(
                    reading.holder,
                    new Stock(reading.holder, reading.share, reading.spent, entries, reading.fallbackUsed));
        }
        return stocks;
    }

    /** One holder's rows. */
    private static final class Reading {
        final CertificateRef holder;
        final Map<String, Integer> spent = new HashMap<>();
        final Set<PrekeyId> spentIds = new HashSet<>();
        final List<Stock.Entry> oneTime = new ArrayList<>();
        final List<Stock.Entry> fallback = new ArrayList<>();
        Optional<Integer> share = Optional.empty();

        @Nullable
        String revision;

        boolean cacheHolds;
        boolean fallbackUsed;

        Reading(CertificateRef holder) {
            this.holder = holder;
        }

        void add(ResultSet row) throws SQLException {
            share = Optional.ofNullable(row.getObject("share", Integer.class));
            revision = row.getString("revision");
            cacheHolds = row.getBoolean("cache_holds");
            fallbackUsed |= row.getBoolean("used");
            spentIds.addAll(split(row.getBytes("spent_ids")));
            var senders = (String[]) row.getArray("senders").getArray();
            var counts = (Integer[]) row.getArray("spent").getArray();
            for (int i = 0; i < senders.length; i++) {
                spent.put(senders[i], counts[i]);
            }
            byte[] ids = row.getBytes("ids");
            if (ids != null) {
                ByteString batch = ByteString.copyFrom(row.getBytes("batch"));
                var published = new Published(
                        holder,
                        row.getInt("ciphertext_bytes"),
                        Sql.instant(row, "expires_at"),
                        true,
                        row.getBoolean("fallback"));
                split(ids)
                        .forEach(id ->
                                (published.fallback() ? fallback : oneTime).add(new Stock.Entry(id, batch, published)));
            }
        }

        private static List<PrekeyId> split(byte[] ids) {
            List<PrekeyId> split = new ArrayList<>();
            for (int start = 0; start < ids.length; start += Sha256.BYTES) {
                split.add(new PrekeyId(ByteString.copyFrom(ids, start, Sha256.BYTES)));
            }
            return split;
        }
    }
}

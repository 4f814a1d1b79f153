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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads stocks of prekeys. Every envelope changes one, on whichever replica applies the ledger, so none is cached. */
@Component
public final class StockReader {
    /**
     * A row for each batch that has prekeys left, or one without a batch. The subquery hides the array's length from the
     * planner, which would otherwise plan every execution afresh, at a greater cost than running it.
     */
    private static final String READ = """
            SELECT asked.holder, (SELECT share FROM prekey_stocks WHERE holder = asked.holder), spending.*, lot.*
            FROM unnest((SELECT ?::text[])) AS asked (holder)
            CROSS JOIN LATERAL (
                SELECT coalesce(array_agg(sender), '{}') AS senders, coalesce(array_agg(spent), '{}') AS spent
                FROM prekey_spending WHERE holder = asked.holder) spending
            LEFT JOIN LATERAL (
                SELECT batch, ciphertext_bytes, expires_at, false AS fallback, false AS used, string_agg(id, '') AS ids
                FROM prekeys WHERE holder = asked.holder AND available GROUP BY batch, ciphertext_bytes, expires_at
                UNION ALL
                SELECT batch, ciphertext_bytes, expires_at, true,
                       (SELECT true FROM fallback_uses WHERE prekey = id LIMIT 1), id
                FROM fallback_prekeys WHERE holder = asked.holder AND available) lot ON true""";

    /** Allows for the envelopes that are under way, which a stock does not show yet. */
    private static final int UNDER_WAY = 4;

    private final JdbcClient jdbc;
    private final Clock clock;
    private final PrekeyStore store;
    private final BatchLoader<CertificateRef, Stock> shared = new BatchLoader<>(this::read);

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

    Stock of(CertificateRef holder) {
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
            public Optional<Published> prekey(PrekeyId id) {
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
        Map<CertificateRef, Stock> stocks = new HashMap<>();
        jdbc.sql(READ)
                .param(holders.stream().map(CertificateRef::toString).toArray(String[]::new))
                .query(row -> {
                    Stock part = part(row);
                    stocks.merge(part.holder(), part, StockReader::joined);
                });
        return stocks;
    }

    private static Stock part(ResultSet row) throws SQLException {
        CertificateRef holder = CertificateRef.parse(row.getString("holder"));
        var senders = (String[]) row.getArray("senders").getArray();
        var counts = (Integer[]) row.getArray("spent").getArray();
        Map<String, Integer> spent = new HashMap<>();
        for (int i = 0; i < senders.length; i++) {
            spent.put(senders[i], counts[i]);
        }
        List<Stock.Entry> entries = new ArrayList<>();
        byte[] ids = row.getBytes("ids");
        if (ids != null) {
            ByteString batch = ByteString.copyFrom(row.getBytes("batch"));
            var published = new Published(
                    holder,
                    row.getInt("ciphertext_bytes"),
                    Sql.instant(row, "expires_at"),
                    true,
                    row.getBoolean("fallback"));
            for (int start = 0; start < ids.length; start += Sha256.BYTES) {
                entries.add(
                        new Stock.Entry(new PrekeyId(ByteString.copyFrom(ids, start, Sha256.BYTES)), batch, published));
            }
        }
        return new Stock(
                holder,
                Optional.ofNullable(row.getObject("share", Integer.class)),
                spent,
                entries,
                row.getBoolean("used"));
    }

    private static Stock joined(Stock one, Stock other) {
        return new Stock(
                one.holder(),
                one.share(),
                one.spent(),
                Stream.concat(one.entries().stream(), other.entries().stream()).toList(),
                one.fallbackUsed() || other.fallbackUsed());
    }
}

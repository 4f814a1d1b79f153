package io.pqtrust.kex.prekey;

import com.google.protobuf.ByteString;
import io.pqtrust.api.kex.v1.PrekeyOffer;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.kit.Sql;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.chain.PrekeyRegistry;
import io.pqtrust.pki.envelope.Prekey;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The prekeys on the ledger, and which of them are spent. Only committed records change this. */
@Component
public final class PrekeyStore implements PrekeyRegistry {
    private static final String ON_OFFER = "holder = :holder AND available AND expires_at > :until";

    private final FallbackPrekeyStore fallbacks;
    private final JdbcClient jdbc;
    private final Clock clock;

    PrekeyStore(FallbackPrekeyStore fallbacks, JdbcClient jdbc, Clock clock) {
        this.fallbacks = fallbacks;
        this.jdbc = jdbc;
        this.clock = clock;
    }

    @Override
    public Optional<Published> prekey(PrekeyId id) {
        return jdbc.sql("SELECT holder, ciphertext_bytes, expires_at, available FROM prekeys WHERE id = ?")
                .param(id.bytes().toByteArray())
                .query((row, index) -> published(row, false))
                .optional()
                .or(() -> fallbacks.find(id));
    }

    /** Serialises changes to a holder's prekeys until the transaction ends, so that two replicas publish one replacement. */
    void lock(CertificateRef holder) {
        Sql.lock(jdbc, "prekeys " + holder);
    }

    static Published published(ResultSet row, boolean fallback) throws SQLException {
        return new Published(
                CertificateRef.parse(row.getString("holder")),
                row.getInt("ciphertext_bytes"),
                Sql.instant(row, "expires_at"),
                row.getBoolean("available"),
                fallback);
    }

    @Override
    public int allowance(CertificateRef holder, Person sender) {
        return jdbc.sql("""
                        SELECT coalesce((SELECT share FROM prekey_stocks WHERE holder = :holder), 0)
                             - coalesce((SELECT spent FROM prekey_spending WHERE holder = :holder AND sender = :sender), 0)""")
                .param("holder", holder.toString())
                .param("sender", sender.toString())
                .query(Integer.class)
                .single();
    }

    public boolean holds(SignedPrekeys batch) {
        return jdbc.sql("SELECT EXISTS (SELECT FROM prekey_batches WHERE record_id = ?)")
                .param(recordId(batch))
                .query(Boolean.class)
                .single();
    }

    /** Adds an anchored batch. A batch of one-time prekeys resets every sender's quota. */
    public void add(SignedPrekeys batch, Person owner) {
        String holder = batch.holder().toString();
        byte[] recordId = recordId(batch);
        jdbc.sql("INSERT INTO prekey_batches (record_id, signed) VALUES (?, ?)")
                .params(recordId, batch.signed().toByteArray())
                .update();
        if (batch.isFallback()) {
            fallbacks.replace(batch, recordId, owner);
            return;
        }
        if (batch.content().getReplaces()) {
            jdbc.sql("UPDATE prekeys SET available = false WHERE holder = ? AND available")
                    .param(holder)
                    .update();
            fallbacks.withdraw(batch.holder());
        }
        for (Prekey prekey : batch.prekeys()) {
            jdbc.sql("INSERT INTO prekeys (id, holder, batch, ciphertext_bytes, expires_at) VALUES (?, ?, ?, ?, ?)")
                    .params(
                            prekey.id().bytes().toByteArray(),
                            holder,
                            recordId,
                            prekey.key().algorithm().outputBytes(),
                            Sql.time(batch.expiresAt()))
                    .update();
        }
        jdbc.sql(
                        "INSERT INTO prekey_stocks (holder, share) VALUES (?, ?) ON CONFLICT (holder) DO UPDATE SET share = excluded.share")
                .params(holder, batch.content().getShare())
                .update();
        jdbc.sql("DELETE FROM prekey_spending WHERE holder = ?").param(holder).update();
    }

    /** Forgets all that came from the ledger, which is about to be applied again. */
    public void clear() {
        fallbacks.clear();
        for (String table : List.of("prekey_spending", "prekey_stocks", "prekeys", "prekey_batches")) {
            jdbc.sql("DELETE FROM " + table).update();
        }
    }

    /** Spends the prekeys of an envelope that is on the ledger. */
    public void spend(SealedEnvelope envelope, Person sender) {
        for (EnvelopeEntry entry : envelope.content().getEntriesList()) {
            PrekeyId.in(entry).ifPresent(id -> {
                if (entry.getFallback()) {
                    fallbacks.use(id, envelope.id());
                    return;
                }
                jdbc.sql("UPDATE prekeys SET available = false WHERE id = ?")
                        .param(id.bytes().toByteArray())
                        .update();
                jdbc.sql("""
                                INSERT INTO prekey_spending (holder, sender, spent) VALUES (?, ?, 1)
                                ON CONFLICT (holder, sender) DO UPDATE SET spent = prekey_spending.spent + 1""")
                        .params(CertificateRef.of(entry.getRecipient()).toString(), sender.toString())
                        .update();
            });
        }
    }

    /** Offers a one-time prekey while the sender's quota lasts, and then the fallback prekey. */
    Optional<PrekeyOffer> offer(CertificateRef holder, Person sender) {
        Optional<PrekeyOffer> oneTime = allowance(holder, sender) < 1 ? Optional.empty() : offerOneTime(holder);
        return oneTime.or(() -> fallbacks.offer(holder));
    }

    /**
     * Offers prekeys round-robin from a random start, so that two senders seldom get the same one, here or at another
     * member. Nothing is reserved, so queries cannot exhaust the stock.
     */
    private Optional<PrekeyOffer> offerOneTime(CertificateRef holder) {
        String next = "SELECT id FROM prekeys WHERE " + ON_OFFER + " ORDER BY offers, random() LIMIT 1";
        return onOffer(
                        "WITH offered AS (UPDATE prekeys SET offers = offers + 1 WHERE id = (" + next
                                + ") RETURNING id, batch)"
                                + " SELECT id, signed FROM offered JOIN prekey_batches ON record_id = batch",
                        holder)
                .query((row, index) -> PrekeyOffer.newBuilder()
                        .setId(ByteString.copyFrom(row.getBytes("id")))
                        .setBatch(Records.stored(Signed.parser(), row.getBytes("signed")))
                        .build())
                .optional();
    }

    List<ByteString> onOffer(CertificateRef holder) {
        return onOffer("SELECT id FROM prekeys WHERE " + ON_OFFER + " ORDER BY id", holder)
                .query((row, index) -> ByteString.copyFrom(row.getBytes("id")))
                .list();
    }

    Optional<Integer> share(CertificateRef holder) {
        return jdbc.sql("SELECT share FROM prekey_stocks WHERE holder = ?")
                .param(holder.toString())
                .query(Integer.class)
                .optional();
    }

    int mostSpent(CertificateRef holder) {
        return jdbc.sql("SELECT coalesce(max(spent), 0) FROM prekey_spending WHERE holder = ?")
                .param(holder.toString())
                .query(Integer.class)
                .single();
    }

    /** Records a batch that is not anchored yet, so that its holder does not top up twice. */
    void submitted(CertificateRef holder, ByteString recordId) {
        jdbc.sql(
                        "INSERT INTO prekey_submissions (holder, record_id) VALUES (?, ?) ON CONFLICT (holder) DO UPDATE SET record_id = excluded.record_id")
                .params(holder.toString(), recordId.toByteArray())
                .update();
    }

    Optional<ByteString> lastSubmitted(CertificateRef holder) {
        return jdbc.sql("SELECT record_id FROM prekey_submissions WHERE holder = ?")
                .param(holder.toString())
                .query((row, index) -> ByteString.copyFrom(row.getBytes("record_id")))
                .optional();
    }

    private JdbcClient.StatementSpec onOffer(String sql, CertificateRef holder) {
        return jdbc.sql(sql)
                .param("holder", holder.toString())
                .param("until", Sql.time(clock.instant().plus(SignedPrekeys.LIFETIME_NEEDED)));
    }

    private static byte[] recordId(SignedPrekeys batch) {
        return Records.id(batch.toRecord()).toByteArray();
    }
}

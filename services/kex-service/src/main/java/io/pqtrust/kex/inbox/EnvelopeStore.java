package io.pqtrust.kex.inbox;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.record.v1.PrekeyKind;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.kit.Sql;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.PrekeyKinds;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Records;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The envelopes that were sent here or are on the ledger. */
@Component
final class EnvelopeStore {
    private static final String INSERT = """
            INSERT INTO envelopes (id, record_id, sender, expires_at, summary, signed, anchored) VALUES (?, ?, ?, ?, ?, ?, ?)
            """;

    record Stored(SealedEnvelope envelope, String sender, Exchange summary) {}

    private final JdbcClient jdbc;

    EnvelopeStore(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Stores an envelope that is not anchored yet. Returns false if its id is taken. */
    boolean addPending(SealedEnvelope envelope, Chain sender) {
        return insert("ON CONFLICT DO NOTHING", envelope, sender, false);
    }

    /** An anchored envelope replaces a pending one with the same id, but never another anchored one. */
    void anchor(SealedEnvelope envelope, Chain sender) {
        insert("""
                ON CONFLICT (id) DO UPDATE
                SET record_id = excluded.record_id, sender = excluded.sender, expires_at = excluded.expires_at,
                    summary = excluded.summary, signed = excluded.signed, anchored = true
                WHERE NOT envelopes.anchored""", envelope, sender, true);
    }

    void unanchor() {
        jdbc.sql("UPDATE envelopes SET anchored = false WHERE anchored").update();
    }

    boolean isAnchored(EnvelopeId id) {
        return jdbc.sql("SELECT EXISTS (SELECT FROM envelopes WHERE id = ? AND anchored)")
                .param(id.toString())
                .query(Boolean.class)
                .single();
    }

    Stored get(EnvelopeId id) {
        return jdbc.sql("SELECT signed, sender, summary FROM envelopes WHERE id = ?")
                .param(id.toString())
                .query((row, index) -> new Stored(
                        SealedEnvelope.of(Records.stored(Signed.parser(), row.getBytes("signed"))),
                        row.getString("sender"),
                        summary(row.getBytes("summary"))))
                .optional()
                .orElseThrow(() -> new ProblemException(ProblemCode.UNKNOWN_ENVELOPE, "there is no envelope " + id));
    }

    /** A summary that names no kind of prekey is from release 0.1.0, which had only one. */
    static Exchange summary(byte[] stored) {
        Exchange.Builder summary = Records.stored(Exchange.parser(), stored).toBuilder();
        if (summary.getPrekeyKind() == PrekeyKind.PREKEY_KIND_UNSPECIFIED) {
            summary.setPrekeyKind(
                    summary.getForwardSecret() ? PrekeyKind.PREKEY_KIND_ONE_TIME : PrekeyKind.PREKEY_KIND_NONE);
        }
        return summary.build();
    }

    /** The summary spares a list from reading envelopes, each of which may be nearly a megabyte. */
    private boolean insert(String onConflict, SealedEnvelope envelope, Chain sender, boolean anchored) {
        Exchange summary = Exchange.newBuilder()
                .setId(envelope.id().toString())
                .setSender(envelope.sender().serial().toString())
                .setSenderSubject(sender.certificate().subject().toString())
                .setTime(envelope.content().getTime())
                .setExpiresAt(envelope.content().getExpiresAt())
                .setContext(envelope.content().getContext())
                .setForwardSecret(envelope.isForwardSecret())
                .setPrekeyKind(PrekeyKinds.of(envelope))
                .build();
        return jdbc.sql(INSERT + onConflict)
                        .params(
                                envelope.id().toString(),
                                Records.id(envelope.toRecord()).toByteArray(),
                                Person.of(sender).toString(),
                                Sql.time(envelope.expiresAt()),
                                summary.toByteArray(),
                                envelope.signed().toByteArray(),
                                anchored)
                        .update()
                == 1;
    }
}

package io.pqtrust.kex.inbox;

import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Envelopes, and whose inbox each is in. Only the ledger delivers one. */
@Component
public final class Inboxes {
    /** An envelope in an inbox, at its position on the ledger. */
    record Delivered(long position, SealedEnvelope envelope) {}

    private final JdbcClient jdbc;

    Inboxes(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Keeps an envelope that is on its way, and returns false if its id is taken. */
    boolean hold(SealedEnvelope envelope) {
        return jdbc.sql("INSERT INTO envelopes (id, signed, anchored) VALUES (?, ?, false) ON CONFLICT DO NOTHING")
                        .params(envelope.id().toString(), envelope.signed().toByteArray())
                        .update()
                == 1;
    }

    /** An envelope on the ledger replaces one with its id that is still on its way, and no other. */
    public void deliver(SealedEnvelope envelope, List<Registration> recipients, long position) {
        int stored = jdbc.sql("""
                        INSERT INTO envelopes (id, signed, anchored) VALUES (?, ?, true)
                        ON CONFLICT (id) DO UPDATE SET signed = excluded.signed, anchored = true WHERE NOT envelopes.anchored""")
                .params(envelope.id().toString(), envelope.signed().toByteArray())
                .update();
        if (stored == 1) {
            recipients.forEach(
                    recipient -> jdbc.sql("INSERT INTO inboxes (recipient, envelope, position) VALUES (?, ?, ?)")
                            .params(recipient.ref().toString(), envelope.id().toString(), position)
                            .update());
        }
    }

    public boolean isAnchored(EnvelopeId id) {
        return jdbc.sql("SELECT EXISTS (SELECT FROM envelopes WHERE id = ? AND anchored)")
                .param(id.toString())
                .query(Boolean.class)
                .single();
    }

    Optional<SealedEnvelope> find(EnvelopeId id) {
        return jdbc.sql("SELECT signed FROM envelopes WHERE id = ?")
                .param(id.toString())
                .query(Sql.message(Signed.parser()))
                .optional()
                .map(SealedEnvelope::of);
    }

    boolean holds(CertificateRef recipient, EnvelopeId id) {
        return jdbc.sql("SELECT EXISTS (SELECT FROM inboxes WHERE recipient = ? AND envelope = ?)")
                .params(recipient.toString(), id.toString())
                .query(Boolean.class)
                .single();
    }

    List<Delivered> of(CertificateRef recipient, Page page) {
        return jdbc.sql("""
                        SELECT position, signed FROM inboxes JOIN envelopes ON id = envelope
                        WHERE recipient = ? AND position > ? ORDER BY position LIMIT ?""")
                .params(recipient.toString(), page.after().orElse(0), page.fetch())
                .query((row, index) -> new Delivered(
                        row.getLong("position"),
                        SealedEnvelope.of(Records.stored(Signed.parser(), row.getBytes("signed")))))
                .list();
    }
}

package io.pqtrust.kex.inbox;

import com.google.protobuf.ByteString;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeRecipient;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.record.Records;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * The recipients of each envelope, and their confirmations. An inbox belongs to a user, whichever of their certificates
 * was addressed.
 */
@Component
final class InboxStore {
    /** An envelope in an inbox, at its position on the ledger. */
    record Delivered(long position, Exchange summary, ByteString recordId, boolean acknowledged) {}

    /** One recipient of an envelope. A confirmation that is not anchored yet has only its record id here. */
    record Slot(String recipient, ExchangeRecipient view, Optional<ByteString> confirmationId) {}

    private final JdbcClient jdbc;
    private final Clock clock;

    InboxStore(JdbcClient jdbc, Clock clock) {
        this.jdbc = jdbc;
        this.clock = clock;
    }

    void deliver(EnvelopeId id, Chain recipient, long position) {
        jdbc.sql(
                        "INSERT INTO inboxes (recipient, envelope, position, serial, subject) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING")
                .params(
                        Person.of(recipient).toString(),
                        id.toString(),
                        position,
                        recipient.certificate().serial().toString(),
                        recipient.certificate().subject().toString())
                .update();
    }

    List<Delivered> of(Person recipient, Page page, boolean onlyWaiting) {
        return jdbc.sql("""
                        SELECT position, summary, record_id, confirmation_id IS NOT NULL AS acknowledged
                        FROM inboxes JOIN envelopes ON id = envelope
                        WHERE recipient = ? AND position > ? AND expires_at > ? AND (confirmation_id IS NULL OR NOT ?)
                        ORDER BY position LIMIT ?""")
                .params(
                        recipient.toString(),
                        page.after().orElse(0),
                        Sql.time(clock.instant()),
                        onlyWaiting,
                        page.fetch())
                .query((row, index) -> new Delivered(
                        row.getLong("position"),
                        EnvelopeStore.summary(row.getBytes("summary")),
                        ByteString.copyFrom(row.getBytes("record_id")),
                        row.getBoolean("acknowledged")))
                .list();
    }

    List<Slot> slots(EnvelopeId id) {
        return jdbc.sql("SELECT * FROM inboxes WHERE envelope = ? ORDER BY subject, serial")
                .param(id.toString())
                .query(InboxStore::slot)
                .list();
    }

    /** Locks the row until the transaction ends, which serialises a user's confirmations. */
    Optional<Slot> lock(EnvelopeId id, Person recipient) {
        return jdbc.sql("SELECT * FROM inboxes WHERE envelope = ? AND recipient = ? FOR UPDATE")
                .params(id.toString(), recipient.toString())
                .query(InboxStore::slot)
                .optional();
    }

    void acknowledge(EnvelopeId id, Person recipient, ByteString confirmationId) {
        jdbc.sql("UPDATE inboxes SET confirmation_id = ? WHERE envelope = ? AND recipient = ?")
                .params(confirmationId.toByteArray(), id.toString(), recipient.toString())
                .update();
    }

    /** Keeps the user's first confirmation on the ledger. */
    void confirm(KeyConfirmation confirmation, Person recipient) {
        jdbc.sql(
                        "UPDATE inboxes SET confirmation_id = ?, confirmation = ? WHERE envelope = ? AND recipient = ? AND confirmation IS NULL")
                .params(
                        Records.id(confirmation.toRecord()).toByteArray(),
                        confirmation.signed().toByteArray(),
                        confirmation.envelope().toString(),
                        recipient.toString())
                .update();
    }

    private static Slot slot(ResultSet row, int index) throws SQLException {
        var view = ExchangeRecipient.newBuilder()
                .setSerial(row.getString("serial"))
                .setSubject(row.getString("subject"));
        Optional.ofNullable(row.getBytes("confirmation"))
                .ifPresent(signed -> view.setConfirmation(Records.stored(Signed.parser(), signed)));
        return new Slot(
                row.getString("recipient"),
                view.build(),
                Optional.ofNullable(row.getBytes("confirmation_id")).map(ByteString::copyFrom));
    }
}

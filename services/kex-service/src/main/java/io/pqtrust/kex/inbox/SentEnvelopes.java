package io.pqtrust.kex.inbox;

import com.google.protobuf.ByteString;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeDevice;
import io.pqtrust.api.kex.v1.ExchangeRecipient;
import io.pqtrust.api.kex.v1.ListSentExchangesResponse;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.pki.chain.Person;
import java.util.ArrayList;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Lists the anchored envelopes that a user has sent, from any device and through any member. */
@Component
final class SentEnvelopes {
    /** An envelope may have hundreds of recipients, so a page also ends once their rows come to this much. */
    private static final long MAX_PAGE_BYTES = 2 * 1024 * 1024;

    private record Sent(long position, Exchange summary, ByteString recordId, long recipientBytes) {}

    private final JdbcClient jdbc;
    private final DeliveryReports reports;
    private final Anchors anchors;

    SentEnvelopes(JdbcClient jdbc, DeliveryReports reports, Anchors anchors) {
        this.jdbc = jdbc;
        this.reports = reports;
        this.anchors = anchors;
    }

    ListSentExchangesResponse list(Person sender, Page page, CallContext call) {
        List<Sent> fetched = newest(sender, page);
        List<Exchange> summaries = new ArrayList<>();
        long bytes = 0;
        for (Sent sent : page.items(fetched)) {
            bytes += sent.recipientBytes();
            if (bytes > MAX_PAGE_BYTES && !summaries.isEmpty()) {
                break;
            }
            summaries.add(sent.summary().toBuilder()
                    .setAnchor(anchors.of(sent.recordId()))
                    .setCursor(Page.cursor(sent.position()))
                    .build());
        }
        var response = ListSentExchangesResponse.newBuilder();
        reports.withRecipients(sender, summaries, call)
                .forEach(exchange -> response.addExchanges(withoutConfirmations(exchange)));
        if (summaries.size() < fetched.size()) {
            response.setNextCursor(summaries.getLast().getCursor());
        }
        return response.build();
    }

    private List<Sent> newest(Person sender, Page page) {
        return jdbc.sql("""
                        SELECT position, summary, record_id, (
                                SELECT sum(256 + octet_length(subject) + coalesce(octet_length(confirmation), 0))
                                FROM inboxes WHERE envelope = sent.envelope) AS recipient_bytes
                        FROM sent_envelopes sent,
                            LATERAL (SELECT summary, record_id FROM envelopes WHERE id = sent.envelope LIMIT 1) stored
                        WHERE sender = ? AND position < ? ORDER BY position DESC LIMIT ?""")
                .params(sender.toString(), page.after().orElse(Long.MAX_VALUE), page.fetch())
                .query((row, index) -> new Sent(
                        row.getLong("position"),
                        EnvelopeStore.summary(row.getBytes("summary")),
                        ByteString.copyFrom(row.getBytes("record_id")),
                        row.getLong("recipient_bytes")))
                .list();
    }

    /** Each is a signature of several kilobytes, and the states say who has confirmed. */
    private static Exchange withoutConfirmations(Exchange exchange) {
        Exchange.Builder brief = exchange.toBuilder();
        for (ExchangeRecipient.Builder recipient : brief.getRecipientsBuilderList()) {
            recipient.clearConfirmation().getDevicesBuilderList().forEach(ExchangeDevice.Builder::clearConfirmation);
        }
        return brief.build();
    }
}

package io.pqtrust.client.audit;

import static java.util.Objects.requireNonNull;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.ca.v1.InventoryKind;
import io.pqtrust.api.ca.v1.InventoryRow;
import io.pqtrust.api.ca.v1.InventoryServiceGrpc;
import io.pqtrust.api.ca.v1.ListInventoryRequest;
import io.pqtrust.api.ca.v1.ListInventoryResponse;
import io.pqtrust.api.ledger.v1.ListBlocksRequest;
import io.pqtrust.api.ledger.v1.ListBlocksResponse;
import io.pqtrust.api.record.v1.AuditHeads;
import io.pqtrust.client.SettingsException;
import io.pqtrust.client.internal.FileFailures;
import io.pqtrust.client.internal.Pages;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.audit.AuditFindings;
import io.pqtrust.client.internal.audit.AuditedKeys;
import io.pqtrust.client.internal.audit.DatabaseFacts;
import io.pqtrust.client.internal.audit.FactGroup;
import io.pqtrust.client.internal.audit.FactSorter;
import io.pqtrust.client.internal.audit.LedgerFacts;
import io.pqtrust.client.internal.audit.RootOrigins;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.client.internal.trust.PinnedTrust;
import io.pqtrust.client.ledger.Ledger;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;

/**
 * Compares a CA's database with one channel, in both directions, and checks the chains of the blocks and of the audit
 * log. It needs an admin's or auditor's token that is not confined, and room for temporary files.
 */
public final class Auditor {
    private static final int PAGE = 500;
    private static final int FACTS_IN_MEMORY = 50_000;

    private final Connection ca;
    private final Ledger ledger;
    private final Settings settings;
    private final String channel;
    private final Instant restoredAt;

    /** Only the SDK calls this. */
    public Auditor(Connection ca, Ledger ledger, Settings settings, String channel, Instant restoredAt) {
        this.settings = settings;
        this.ca = ca;
        this.ledger = ledger;
        this.channel = channel;
        this.restoredAt = restoredAt;
    }

    /** Reads the ledger through another client, for an adapter that needs a token of its own. */
    public Auditor through(Ledger other) {
        Arguments.required(other, "other");
        return new Auditor(ca, other, settings, channel, restoredAt);
    }

    /** Returns a copy that audits this channel. The default is ledger-adapter's first. */
    public Auditor onChannel(String name) {
        Arguments.required(name, "name");
        return new Auditor(ca, ledger, settings, name, restoredAt);
    }

    /** Leaves out the audit log's heads from before a restore, and only warns of the older digest batches that are gone. */
    public Auditor restoredAt(Instant time) {
        Arguments.required(time, "time");
        return new Auditor(ca, ledger, settings, channel, time);
    }

    /**
     * The services go on working meanwhile, so the order matters. What is on the ledger before the database is read must
     * be in the database, and what the database has settled must be on the ledger when that is read a second time.
     */
    public AuditReport run(AuditListener listener) {
        Arguments.required(listener, "listener");
        ListBlocksResponse start = ledger.blocks(
                ListBlocksRequest.newBuilder().setChannel(channel).setLimit(1).build());
        String name = start.getChannel();
        var findings = new AuditFindings(listener);
        var keys = new AuditedKeys(
                () -> pages(InventoryKind.INVENTORY_KIND_ISSUERS, name),
                settings.trust().file().isPresent() ? PinnedTrust.read(settings).roots() : List.of());
        try (var facts = new FactSorter(FACTS_IN_MEMORY)) {
            var blocks = new LedgerFacts(ledger, name, restoredAt, keys, facts::add, findings);
            listener.stage("Blocks", start.getHeight());
            blocks.readToCurrentHeight(true, listener);
            long certificates =
                    read(InventoryKind.INVENTORY_KIND_CERTIFICATES, "Certificates", name, keys, facts, listener);
            long statuses = read(InventoryKind.INVENTORY_KIND_STATUSES, "Statuses", name, keys, facts, listener);
            read(InventoryKind.INVENTORY_KIND_BATCHES, "Digest batches", name, keys, facts, listener);
            blocks.readToCurrentHeight(false, AuditListener.NONE);

            listener.stage("Comparing", facts.size());
            facts.forEachGroup(group -> {
                new FactGroup(group, findings).judge();
                listener.advance(group.size());
            });
            listener.stage("Audit log", 0);
            if (!keys.unlistedRoots().isEmpty()) {
                findings.judgeUnlistedRoots(keys.unlistedRoots(), RootOrigins.in(new AuditLog(ca)::entries));
            }
            long entries = checkLog(ledger.auditHeads(name), findings);
            return findings.report(name, blocks.height(), certificates, statuses, entries);
        } catch (UncheckedIOException e) {
            throw new SettingsException(
                    "an audit needs room in " + System.getProperty("java.io.tmpdir") + ": "
                            + FileFailures.reason(requireNonNull(e.getCause())),
                    e);
        }
    }

    private long read(
            InventoryKind kind, String stage, String name, AuditedKeys keys, FactSorter facts, AuditListener listener) {
        long count = 0;
        for (ListInventoryResponse page : pages(kind, name)) {
            if (count == 0) {
                listener.stage(stage, page.getTotal());
            }
            var reader = new DatabaseFacts(page.getConsortium(), keys);
            for (InventoryRow row : page.getRowsList()) {
                reader.of(row).forEach(facts::add);
                listener.advance(1);
                count++;
            }
        }
        return count;
    }

    private Iterable<ListInventoryResponse> pages(InventoryKind kind, String name) {
        return Pages.<ListInventoryResponse, ListInventoryResponse>of(
                cursor -> ca.callAsOperator(
                        InventoryServiceGrpc.getListInventoryMethod(),
                        ListInventoryRequest.newBuilder()
                                .setKind(kind)
                                .setChannel(name)
                                .setLimit(PAGE)
                                .setCursor(cursor)
                                .build()),
                List::of,
                ListInventoryResponse::getNextCursor);
    }

    private long checkLog(AuditHeads heads, AuditFindings findings) {
        AuditLog.Report log = new AuditLog(ca).verify(heads, restoredAt);
        log.verdict()
                .fault()
                .ifPresent(fault -> findings.add(Discrepancy.Kind.BROKEN, "audit log", "does not verify: " + fault));
        if (log.foreignHeads() > 0) {
            findings.remark(
                    log.foreignHeads() + " of the organisation's audit heads have a signer that this CA does not know");
        }
        return log.verdict().end().sequence();
    }
}

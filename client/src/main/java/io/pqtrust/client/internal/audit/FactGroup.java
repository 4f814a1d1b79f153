package io.pqtrust.client.internal.audit;

import static io.pqtrust.client.audit.Discrepancy.Kind.ALTERED;
import static io.pqtrust.client.audit.Discrepancy.Kind.DELETED;
import static io.pqtrust.client.audit.Discrepancy.Kind.INSERTED;

import io.pqtrust.client.internal.audit.Fact.Side;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** All that the two sides of an audit say of one record. */
public record FactGroup(List<Fact> facts, AuditFindings findings) {
    public void judge() {
        if (facts.stream().allMatch(fact -> fact.side() == Side.LEDGER_OR_LOST)) {
            findings.remark(facts.get(0).subject() + " is from before the restore, and not in the database");
            return;
        }
        List<Fact> onLedger = from(Side.LEDGER, Side.LEDGER_OR_LOST, Side.LEDGER_ALONE);
        List<Fact> stored = from(Side.STORED, Side.STORED_PENDING, Side.STORED_REJECTED);
        if (stored.isEmpty()) {
            binding().stream()
                    .limit(1)
                    .forEach(gone -> findings.add(
                            DELETED, gone.subject(), "is in " + gone.place() + ", but not in the database"));
        }
        for (Fact row : stored) {
            if (onLedger.isEmpty()) {
                judgeAbsent(row);
            } else {
                compare(row, onLedger);
            }
        }
        // Without its batch's leaves, nothing can be said of a certificate under a root that is on the ledger.
        if (!stored.isEmpty() || binding().isEmpty()) {
            judgeLeaves();
        }
    }

    private void judgeAbsent(Fact row) {
        if (!row.fault().isEmpty()) {
            findings.add(INSERTED, row.subject(), "is not on the ledger, and " + row.fault());
        } else if (row.side() != Side.STORED && !row.unlistedRoot().isEmpty()) {
            findings.underUnlistedRoot(row.unlistedRoot());
        } else if (row.side() == Side.STORED_PENDING) {
            findings.pending();
        } else if (row.side() == Side.STORED_REJECTED) {
            findings.rejected(row.subject(), row.place());
        } else {
            findings.add(INSERTED, row.subject(), "is in the database, but neither on the ledger nor on its way there");
        }
    }

    private void compare(Fact row, List<Fact> onLedger) {
        List<Fact> same = onLedger.stream()
                .filter(fact -> fact.content().equals(row.content()))
                .toList();
        if (same.isEmpty()) {
            findings.add(
                    ALTERED,
                    row.subject(),
                    "differs from the one in " + onLedger.get(0).place());
        } else if (!row.fault().isEmpty()) {
            findings.add(ALTERED, row.subject(), "is on the ledger, but " + row.fault());
        } else if (row.side() == Side.STORED
                && !row.place().isEmpty()
                && same.stream().noneMatch(fact -> fact.place().equals(row.place()))) {
            findings.add(
                    ALTERED, row.subject(), "is in " + same.get(0).place() + ", but the database says " + row.place());
        }
    }

    private void judgeLeaves() {
        Map<String, String> leaves = new LinkedHashMap<>();
        from(Side.LEAF).forEach(leaf -> leaves.put(leaf.subject(), leaf.content()));
        for (Fact filed : from(Side.FILED)) {
            String leaf = leaves.remove(filed.subject());
            if (leaf == null) {
                findings.add(INSERTED, filed.subject(), "is filed under " + filed.key() + ", which does not cover it");
            } else if (!leaf.equals(filed.content())) {
                findings.add(ALTERED, filed.subject(), "differs from the one that " + filed.key() + " covers");
            } else if (!filed.fault().isEmpty()) {
                findings.add(ALTERED, filed.subject(), "is covered by " + filed.key() + ", but " + filed.fault());
            } else if (!filed.unlistedRoot().isEmpty()) {
                findings.underUnlistedRoot(filed.unlistedRoot());
            }
        }
        // A later batch may cover certificates that were issued after the database was read.
        binding().stream()
                .limit(1)
                .forEach(batch -> leaves.keySet()
                        .forEach(gone -> findings.add(
                                DELETED,
                                gone,
                                "is covered by " + batch.subject() + " in " + batch.place()
                                        + ", but not filed under it in the database")));
    }

    private List<Fact> binding() {
        return from(Side.LEDGER, Side.LEDGER_OR_LOST);
    }

    private List<Fact> from(Side... sides) {
        List<Side> wanted = List.of(sides);
        return facts.stream().filter(fact -> wanted.contains(fact.side())).toList();
    }
}

package io.pqtrust.pki.audit;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.access.v1.AuditEntry;
import io.pqtrust.api.record.v1.AuditHead;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * What a walk along an audit log found.
 *
 * @param end the last entry that is intact
 * @param anchored the last entry that a head on the ledger vouches for, or 0
 */
public record AuditVerdict(AuditChain end, long anchored, Optional<String> fault) {
    /** Checks the entries that follow a known place, and that each head, whose signature the caller has checked, is among them. */
    public static AuditVerdict of(AuditChain start, Iterable<AuditEntry> entries, List<AuditHead> heads) {
        Arguments.required(start, "start");
        Arguments.required(entries, "entries");
        Arguments.required(heads, "heads");
        Queue<AuditHead> ahead = new PriorityQueue<>(
                Comparator.comparingLong(head -> head.getPosition().getSequence()));
        ahead.addAll(heads);
        AuditChain chain = start;
        long anchored = 0;
        for (AuditEntry entry : entries) {
            try {
                chain = chain.follow(entry);
            } catch (ProblemException e) {
                return new AuditVerdict(chain, anchored, Optional.of(e.detail()));
            }
            while (!ahead.isEmpty() && ahead.element().getPosition().getSequence() == chain.sequence()) {
                AuditHead head = ahead.remove();
                if (!AuditChain.at(head.getPosition()).equals(chain)) {
                    return new AuditVerdict(
                            chain,
                            anchored,
                            Optional.of("the log was rewritten: it does not lead to " + describe(head)));
                }
                anchored = chain.sequence();
            }
        }
        long last = chain.sequence();
        return new AuditVerdict(
                chain,
                anchored,
                Optional.ofNullable(ahead.peek())
                        .map(head -> "the log was cut short: it ends at entry " + last + ", before " + describe(head)));
    }

    public boolean isValid() {
        return fault.isEmpty();
    }

    private static String describe(AuditHead head) {
        return "entry " + head.getPosition().getSequence() + " as it was anchored at "
                + Timestamps.toInstant(head.getTime()).truncatedTo(ChronoUnit.SECONDS);
    }
}

package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Outcomes;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Heartbeats;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** Runs a batch so that an invalid record does not affect the others. */
final class BatchRunner {
    private BatchRunner() {}

    static List<LedgerRecord> records(WorldState transaction, List<ByteString> arguments) {
        return new TransientRecords(
                        Arguments.only(arguments),
                        transaction.transientField(TransientRecords.FIELD).orElse(ByteString.EMPTY))
                .join();
    }

    /** {@code admit} writes a record only after it has passed every check, so a refusal leaves nothing behind. */
    static ByteString run(WorldState state, List<LedgerRecord> records, Function<LedgerRecord, Verdict> admit) {
        var outcomes = Outcomes.newBuilder();
        for (LedgerRecord record : records) {
            Outcome.Builder outcome = outcomes.addOutcomesBuilder().setRecordId(Records.id(record));
            Problems.refusal(() -> {
                        Records.requireFits(record);
                        outcome.setVerdict(admit.apply(record));
                    })
                    .ifPresent(problem -> outcome.setVerdict(verdict(record, problem))
                            .setCode(problem.code())
                            .setReason(problem.detail()));
        }
        ByteString result = outcomes.build().toByteString();
        state.event(Contract.EVENT, result);
        return result;
    }

    /**
     * The verdict for a key that exists: the same content is a duplicate, and other content an attempt to overwrite.
     */
    static Verdict verdictOnExisting(ByteString stored, ByteString submitted, String what) {
        if (!stored.equals(submitted)) {
            throw new ProblemException(
                    ProblemCode.ALREADY_EXISTS, "another " + what + " is on the ledger, and nobody may overwrite it");
        }
        return Verdict.VERDICT_DUPLICATE;
    }

    static ProblemException misrouted(String contract) {
        return new ProblemException(ProblemCode.MALFORMED_RECORD, contract + " does not store this kind of record");
    }

    private static Verdict verdict(LedgerRecord record, ProblemException problem) {
        boolean waits = switch (problem.problemCode()) {
            case MISSING_DEPENDENCY -> true;
            // A CA's records wait for the trust list that admits its root. An envelope's parties are already on the
            // ledger, so their root must have been removed.
            case UNTRUSTED -> !Records.isSignedByUser(record) && !record.hasTrustList();
            // A looser policy could make the certificate valid again, so its revocation must not be dropped. Nor must a
            // CA's certificate, which may predate the list that admits it.
            case POLICY_VIOLATION ->
                record.hasStatus()
                        || record.hasDigestBatch()
                        || (record.hasCertificate()
                                && Registration.of(record.getCertificate())
                                        .certificate()
                                        .isCa());
            default -> false;
        };
        return waits ? Verdict.VERDICT_DEFERRED : Verdict.VERDICT_REJECTED;
    }

    /**
     * Whether a periodic record replaces the stored one. A stored record dated in the future arrived while the ledger's
     * clock was ahead, and must not block its successors until that date.
     */
    static boolean replaces(Instant signed, Instant stored, Instant now) {
        return signed.isAfter(stored) || stored.isAfter(now.plus(Heartbeats.MAX_CLOCK_SKEW));
    }
}

package io.pqtrust.adapter.query;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.copying.CopyJobs;
import io.pqtrust.adapter.copying.LedgerCopier;
import io.pqtrust.adapter.ledger.CheckResult;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.adapter.reading.BlockReader;
import io.pqtrust.adapter.reading.LedgerIndex;
import io.pqtrust.adapter.reading.RefusedReplays;
import io.pqtrust.adapter.submission.SubmissionWorkers;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.contract.v1.Batch;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.kit.trust.PinnedTrustList;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.trust.Consortium;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Tries a channel, from the connection up to the contracts. Nothing is submitted. */
@Component
final class ChannelDiagnostics {
    private final PinnedTrustList pinned;
    private final LedgerIndex index;
    private final BlockReader.Readers readers;
    private final RefusedReplays refused;
    private final CredentialReloader credentials;
    private final SubmissionWorkers workers;
    private final CopyJobs copies;
    private final LedgerCopier.Copiers copiers;

    ChannelDiagnostics(
            PinnedTrustList pinned,
            LedgerIndex index,
            BlockReader.Readers readers,
            RefusedReplays refused,
            CredentialReloader credentials,
            SubmissionWorkers workers,
            CopyJobs copies,
            LedgerCopier.Copiers copiers) {
        this.pinned = pinned;
        this.index = index;
        this.readers = readers;
        this.refused = refused;
        this.credentials = credentials;
        this.workers = workers;
        this.copies = copies;
        this.copiers = copiers;
    }

    /** Stops where no peer answers, since all else would only repeat that. */
    List<CheckResult> inFull(Ledger ledger) {
        List<CheckResult> peers = ledger.peers();
        List<CheckResult> findings = new ArrayList<>(credentials.findings());
        findings.addAll(peers);
        if (peers.stream().anyMatch(CheckResult::ok)) {
            findings.addAll(definitions(ledger));
            for (Contract contract : Contract.anchoring()) {
                findings.add(CheckResult.of(contract.name() + " endorsement", () -> {
                    ledger.endorse(
                            contract.name(),
                            Contract.SUBMIT,
                            List.of(Batch.getDefaultInstance().toByteString()));
                    return "the peers endorse an empty batch";
                }));
            }
            findings.add(trustList(ledger));
            findings.addAll(progress(ledger));
        }
        return findings;
    }

    CheckResult trustList(Ledger ledger) {
        return CheckResult.of("trust list", () -> {
            if (pinned.history().isEmpty()) {
                throw new ProblemException(
                        ProblemCode.MISSING_DEPENDENCY, "the file in PQTRUST_TRUST_LIST does not exist yet");
            }
            ByteString answer =
                    ledger.evaluate(PqCa.NAME, PqCa.QUERY_TRUST_LIST, List.of(ByteString.copyFromUtf8("1")));
            Consortium ours = pinned.history().getFirst();
            if (!Records.parse(SignedTrustList.parser(), answer, "trust list")
                    .getPayload()
                    .equals(ours.signed().getPayload())) {
                throw new ProblemException(
                        ProblemCode.UNTRUSTED, "the channel was founded with another list than PQTRUST_TRUST_LIST");
            }
            return "founded with the pinned list of " + ours.id();
        });
    }

    /** How the channel's workers fare. A reader's failure is over once it has all blocks, though no new one has shown it. */
    List<CheckResult> progress(Ledger ledger) {
        CheckResult reading = CheckResult.of("reading", () -> {
            long height = ledger.height();
            long read = index.checkpoint(ledger.channel()).nextBlock();
            Optional<String> failure = readers.of(ledger).failure();
            if (failure.isPresent() && read < height) {
                throw new ProblemException(ProblemCode.UNAVAILABLE, failure.get());
            }
            Optional<String> lack = ledger.stall().or(() -> refused.problem(ledger));
            if (lack.isPresent()) {
                throw new ProblemException(ProblemCode.UNAVAILABLE, lack.get());
            }
            return "has read " + read + " of " + Math.max(read, height) + " blocks";
        });
        Optional<String> writing = copiers.of(ledger)
                .failure()
                .or(() -> copies.isMoving(ledger.channel())
                        ? Optional.of("new records wait until the local ledger has been copied")
                        : workers.problem(ledger));
        return List.of(
                reading, new CheckResult("writing", writing.isEmpty(), writing.orElse("no transaction is failing")));
    }

    private static List<CheckResult> definitions(Ledger ledger) {
        try {
            return ledger.definitions().stream()
                    .map(found -> new CheckResult(found.subject() + " definition", found.ok(), found.detail()))
                    .toList();
        } catch (LedgerException e) {
            return List.of(new CheckResult(
                    "definitions", false, e.getMessage() + "; this identity must be among the channel's writers"));
        }
    }
}

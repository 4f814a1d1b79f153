package io.pqtrust.adapter.query;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.CheckResult;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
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
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Checks a channel, from the connection up to the contracts, without submitting anything. */
@Component
final class ChannelDiagnostics {
    private final PinnedTrustList pinned;
    private final CredentialReloader credentials;
    private final ChannelProgress progress;

    ChannelDiagnostics(PinnedTrustList pinned, CredentialReloader credentials, ChannelProgress progress) {
        this.pinned = pinned;
        this.credentials = credentials;
        this.progress = progress;
    }

    /** Stops early if no peer answers, since every later check would fail for the same reason. */
    List<CheckResult> checkAll(Ledger ledger) {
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
            findings.addAll(checkHealth(ledger));
        }
        return findings;
    }

    /** The checks that are cheap enough to repeat every few seconds. */
    List<CheckResult> checkHealth(Ledger ledger) {
        return Stream.concat(Stream.of(trustList(ledger)), progress.check(ledger).stream())
                .toList();
    }

    private CheckResult trustList(Ledger ledger) {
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

package io.pqtrust.adapter.submission;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.reading.LedgerIndex;
import io.pqtrust.api.contract.v1.Batch;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Outcomes;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.messaging.Topic;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.pki.record.Records;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.transaction.support.TransactionTemplate;

/** Submits one contract's pending records in batches. Those that arrive during one commit make up the next batch. */
final class Submitter extends Worker {
    private record Judged(LedgerRecord record, Outcome outcome) {
        boolean accepted() {
            return outcome.getVerdict() == Verdict.VERDICT_ACCEPTED;
        }
    }

    private final String contract;
    private final Ledger ledger;
    private final PendingRecords pending;
    private final LedgerIndex index;
    private final Topics topics;
    private final TransactionTemplate transactions;

    Submitter(
            String contract,
            Ledger ledger,
            PendingRecords pending,
            LedgerIndex index,
            Topics topics,
            TransactionTemplate transactions) {
        super(contract + "-submitter", Duration.ofMillis(200));
        this.contract = contract;
        this.ledger = ledger;
        this.pending = pending;
        this.index = index;
        this.topics = topics;
        this.transactions = transactions;
    }

    /** If anything fails the records stay pending. Should the transaction commit after all, they come back as duplicates. */
    @Override
    protected boolean step() {
        return Boolean.TRUE.equals(transactions.execute(transaction -> {
            List<LedgerRecord> records = pending.claim(contract);
            if (!records.isEmpty()) {
                settle(submit(records));
            }
            return !records.isEmpty();
        }));
    }

    /** Submits only what the contract accepts, so that nothing invalid or repeated enters a block. */
    private List<Judged> submit(List<LedgerRecord> records) {
        Ledger.Endorsed endorsed = ledger.endorse(
                contract,
                Contract.SUBMIT,
                List.of(Batch.newBuilder().addAllRecords(records).build().toByteString()));
        List<Outcome> outcomes = Records.stored(
                        Outcomes.parser(), endorsed.result().toByteArray())
                .getOutcomesList();
        List<Judged> judged = IntStream.range(0, records.size())
                .mapToObj(at -> new Judged(records.get(at), outcomes.get(at)))
                .toList();
        List<LedgerRecord> accepted =
                judged.stream().filter(Judged::accepted).map(Judged::record).toList();
        if (accepted.size() == records.size()) {
            endorsed.submit();
        } else if (!accepted.isEmpty()) {
            return Stream.concat(submit(accepted).stream(), judged.stream().filter(one -> !one.accepted()))
                    .toList();
        }
        return judged;
    }

    private void settle(List<Judged> batch) {
        List<CommittedEvent> answers = new ArrayList<>();
        List<ByteString> settled = new ArrayList<>();
        for (Judged judged : batch) {
            Outcome outcome = judged.outcome();
            switch (outcome.getVerdict()) {
                // The block reader announces it.
                case VERDICT_ACCEPTED -> {}
                // Its sender has missed the announcement, or the block reader has yet to make it.
                case VERDICT_DUPLICATE -> index.announcement(judged.record()).ifPresent(answers::add);
                case VERDICT_REJECTED, VERDICT_SUPERSEDED ->
                    answers.add(CommittedEvent.newBuilder()
                            .setChannel(ledger.channel())
                            .setOutcome(outcome)
                            .build());
                case VERDICT_DEFERRED, VERDICT_UNSPECIFIED, UNRECOGNIZED -> {
                    pending.defer(judged.record());
                    continue;
                }
            }
            settled.add(outcome.getRecordId());
        }
        topics.publish(Topic.COMMITTED, ledger.channel(), answers);
        pending.remove(settled);
    }
}

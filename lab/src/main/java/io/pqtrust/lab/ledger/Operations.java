package io.pqtrust.lab.ledger;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.api.contract.v1.Batch;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Outcomes;
import io.pqtrust.api.contract.v1.RegisteredCertificate;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.chaincode.PqUser;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Secret;
import io.pqtrust.lab.ledger.LabCa.Holder;
import io.pqtrust.lab.measure.Stopwatch;
import io.pqtrust.lab.measure.Timing;
import io.pqtrust.lab.measure.WrongResultException;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.result.Subject;
import io.pqtrust.pki.VerdictCache;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Records;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Takes one new user after another through all of Xu's operations, and times each stage. Every answer is checked. */
final class Operations {
    static final String CRYPTOGRAPHY = "cryptography";
    static final String CONTRACT = "contract";
    static final String COMMIT = "commit";
    static final String ROUND_TRIP = "roundTrip";
    static final String RECORD = "recordBytes";

    private static final int MOST_ENDORSEMENTS = 20;

    private final Ledger ledger;
    private final LabCa ca;
    private final Algorithm kemAlgorithm;
    private final Holder sender;
    private final Map<String, Map<String, Stopwatch>> watches = new LinkedHashMap<>();
    private final Map<String, Integer> recordBytes = new HashMap<>();

    /** Admits the CA and a sender. */
    Operations(Ledger ledger, LabCa ca, List<LedgerRecord> admission, Algorithm kemAlgorithm) {
        this.ledger = ledger;
        this.ca = ca;
        this.kemAlgorithm = kemAlgorithm;
        this.sender = ca.identity();
        admission.forEach(record -> submit("", record));
        submit("", sender.registration().toRecord());
        watches.clear();
    }

    /** Forgets earlier samples, and runs at least one round. */
    void runFor(Duration time) {
        watches.clear();
        long started = System.nanoTime();
        do {
            round();
        } while (System.nanoTime() - started < time.toNanos());
    }

    List<Row> rows(Subject pair) {
        List<Row> rows = new ArrayList<>();
        watches.forEach((operation, stages) -> {
            Map<String, Timing> timings = new HashMap<>();
            stages.forEach((stage, watch) -> timings.put(stage, watch.timing(true)));
            Integer bytes = recordBytes.get(operation);
            double roundTrip = Stream.of(CONTRACT, COMMIT)
                    .map(timings::get)
                    .filter(Objects::nonNull)
                    .mapToDouble(Timing::meanMs)
                    .sum();
            rows.add(Row.measured(
                    pair,
                    operation,
                    timings,
                    bytes == null
                            ? Map.of(ROUND_TRIP, roundTrip)
                            : Map.of(ROUND_TRIP, roundTrip, RECORD, (double) bytes)));
        });
        return rows;
    }

    private void round() {
        Holder identity = time("identity", CRYPTOGRAPHY, ca::identity);
        submit("identity", identity.registration().toRecord());
        Holder kem = time("kem", CRYPTOGRAPHY, () -> ca.kem(identity, kemAlgorithm));
        submit("kem", kem.registration().toRecord());
        Verification good = verify("verify", kem);
        WrongResultException.unless(good.getValid(), "a good chain was refused: " + good.getReason());
        find("query-identity", identity);
        find("query-kem", kem);
        exchange(kem);
        submit("revoke", time("revoke", CRYPTOGRAPHY, () -> ca.revocation(identity)));
        WrongResultException.unless(!verify("", kem).getValid(), "a revoked chain verifies");
        watches.remove("");
    }

    private void exchange(Holder recipient) {
        Secret key = Secret.random();
        SealedEnvelope sealed = time(
                "encapsulate",
                CRYPTOGRAPHY,
                () -> SealedEnvelope.seal(
                        LabCa.CONSORTIUM,
                        sender.registration(),
                        sender.key(),
                        List.of(recipient.registration()),
                        key,
                        "",
                        Instant.now()));
        submit("encapsulate", sealed.toRecord());
        Signed stored = query("decapsulate", PqUser.NAME, PqUser.QUERY_ENVELOPE, sealed.id(), Signed.parser());
        // The local ledger runs in this process, and the recipient must not gain from its check of the signature.
        VerdictCache.clear();
        Secret opened = time(
                "decapsulate",
                CRYPTOGRAPHY,
                () -> SealedEnvelope.of(stored)
                        .open(LabCa.CONSORTIUM, sender.certificate(), recipient.certificate(), recipient.key()));
        WrongResultException.unless(opened.equals(key), "the envelope gave another key");
    }

    private Verification verify(String operation, Holder holder) {
        return query(
                operation,
                PqCa.NAME,
                PqCa.VERIFY_CERTIFICATE,
                holder.certificate().serial(),
                Verification.parser());
    }

    private void find(String operation, Holder holder) {
        RegisteredCertificate found = query(
                operation,
                PqCa.NAME,
                PqCa.QUERY_CERTIFICATE,
                holder.certificate().serial(),
                RegisteredCertificate.parser());
        WrongResultException.unless(
                found.getCertificate().equals(holder.registration().toProto()), "the ledger gave another certificate");
    }

    private <T extends Message> T query(
            String operation, String contract, String function, Object argument, Parser<T> answer) {
        List<ByteString> arguments = List.of(ByteString.copyFromUtf8(argument.toString()));
        return Records.stored(
                answer,
                time(operation, CONTRACT, () -> ledger.evaluate(contract, function, arguments))
                        .toByteArray());
    }

    private void submit(String operation, LedgerRecord record) {
        List<ByteString> batch =
                List.of(Batch.newBuilder().addRecords(record).build().toByteString());
        Ledger.Endorsed endorsed = endorse(operation, Contract.storing(record), batch);
        Outcome outcome = Records.stored(Outcomes.parser(), endorsed.result().toByteArray())
                .getOutcomes(0);
        WrongResultException.unless(
                outcome.getVerdict() == Verdict.VERDICT_ACCEPTED,
                "the contract refused a record: " + outcome.getReason());
        time(operation, COMMIT, () -> {
            endorsed.submit();
            return endorsed;
        });
        recordBytes.put(operation, record.getSerializedSize());
    }

    /** One peer has confirmed the last commit. The other may still lack that block, and then the two disagree. */
    private Ledger.Endorsed endorse(String operation, String contract, List<ByteString> batch) {
        for (int attempt = 1; ; attempt++) {
            try {
                return time(operation, CONTRACT, () -> ledger.endorse(contract, Contract.SUBMIT, batch));
            } catch (LedgerException e) {
                if (attempt == MOST_ENDORSEMENTS) {
                    throw e;
                }
            }
        }
    }

    private <T> T time(String operation, String stage, Supplier<T> work) {
        return watches.computeIfAbsent(operation, _ -> new HashMap<>())
                .computeIfAbsent(stage, _ -> new Stopwatch())
                .time(work);
    }
}

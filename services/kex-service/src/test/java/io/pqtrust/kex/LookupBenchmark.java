package io.pqtrust.kex;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.Heartbeat;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.kit.TestService;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.chain.EvidenceVerifier;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.status.StatusTree;
import io.pqtrust.pki.x509.Serial;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Lookups during a run of revocations against lookups at rest. It runs only when it is named; docs/reference/performance.md has the command. */
class LookupBenchmark {
    private static final int REVOKED = Integer.getInteger("pqtrust.revoked", 100_000);
    private static final Duration ROUND = Duration.ofSeconds(Integer.getInteger("pqtrust.seconds", 10));
    private static final int ROUNDS = 3;
    private static final int CALLERS = 8;
    private static final int REVOCATIONS_PER_SECOND = 45;

    /** As often as the CA sends a heartbeat while it revokes. */
    private static final int REVOCATIONS_PER_HEARTBEAT = 2 * REVOCATIONS_PER_SECOND;

    private final TestService service = new TestService(KexService.class);
    private final TestConsortium consortium = new TestConsortium();
    private final TestAuthority issuer = consortium.issuer();
    private final TestLedger ledger = new TestLedger(service, consortium);
    private final TestUser alice = consortium.user("Alice");
    private StatusTree tree;
    private long count = REVOKED;

    @Test
    void measure() {
        try (service) {
            ledger.found();
            ledger.anchored(alice);
            fill();
            lookupsPerSecond();
            round();

            double quiet = 0;
            double busy = 0;
            double revocations = 0;
            for (int round = 0; round < ROUNDS; round++) {
                quiet += lookupsPerSecond() / ROUNDS;
                Round measured = round();
                busy += measured.lookups() / ROUNDS;
                revocations += measured.revocations() / ROUNDS;
            }

            var evidence = ledger.lookUp(alice).getEvidence();
            EvidenceVerifier.of(evidence, consortium.trustList())
                    .verify(alice.kem().ref().serial(), consortium.now(), Heartbeats.DEFAULT_MAX_AGE);
            assertThat(evidence.getProofsList())
                    .anyMatch(proof -> proof.getGap().getTreeSize() == count + 1);
            System.out.printf(
                    "Lookups a second with %d revoked: %.0f at rest, %.0f during %.1f revocations a second; ratio %.2f%n",
                    REVOKED, quiet, busy, revocations, busy / quiet);
        }
    }

    /** Rates, a second. */
    private record Round(double lookups, double revocations) {}

    /** The CA's signing is not the service's work, so it is done first. */
    private Round round() {
        List<LedgerRecord> records = new ArrayList<>();
        long batches = Math.max(1, ROUND.toSeconds() * REVOCATIONS_PER_SECOND / REVOCATIONS_PER_HEARTBEAT);
        for (int batch = 0; batch < batches; batch++) {
            List<CertificateRef> revoked = new ArrayList<>();
            for (int one = 0; one < REVOCATIONS_PER_HEARTBEAT; one++) {
                revoked.add(ref(++count));
                records.add(issuer.sign(Status.newBuilder()
                        .setCertificate(ref(count).toId())
                        .setSequence(1)
                        .setState(State.STATE_REVOKED)
                        .setTime(Timestamps.of(consortium.now()))
                        .setSigner(issuer.registration().ref().toId())
                        .setNumber(count)
                        .build()));
            }
            tree = tree.with(revoked.stream().collect(Collectors.toMap(ref -> ref, _ -> true)));
            records.add(heartbeat());
        }
        var revoking = CompletableFuture.supplyAsync(
                () -> {
                    long start = System.nanoTime();
                    for (int sent = 0; sent < records.size(); sent++) {
                        ledger.commit(records.get(sent));
                        LockSupport.parkNanos(
                                start + (sent + 1) * ROUND.toNanos() / records.size() - System.nanoTime());
                    }
                    return batches * REVOCATIONS_PER_HEARTBEAT * 1e9 / (System.nanoTime() - start);
                },
                Thread::startVirtualThread);
        return new Round(lookupsPerSecond(), revoking.join());
    }

    private double lookupsPerSecond() {
        var answers = new AtomicLong();
        long start = System.nanoTime();
        IntStream.range(0, CALLERS)
                .mapToObj(_ -> CompletableFuture.runAsync(
                        () -> {
                            while (System.nanoTime() - start < ROUND.toNanos()) {
                                assertThat(ledger.lookUp(alice).hasKem()).isTrue();
                                answers.incrementAndGet();
                            }
                        },
                        Thread::startVirtualThread))
                .toList()
                .forEach(CompletableFuture::join);
        return answers.get() * 1e9 / (System.nanoTime() - start);
    }

    /** The earlier revocations are written as rows, since signing and verifying them would take minutes. */
    private void fill() {
        List<CertificateRef> revoked =
                LongStream.rangeClosed(1, REVOKED).mapToObj(this::ref).toList();
        String signer = issuer.registration().ref().toString();
        service.jdbc()
                .sql("""
                        INSERT INTO statuses (certificate, sequence, signer, number, state, payload, anchored)
                        SELECT ref, 1, :signer, number, 'revoked', '', true FROM unnest(:refs) WITH ORDINALITY AS revoked (ref, number)""")
                .param("signer", signer)
                .param("refs", revoked.stream().map(CertificateRef::toString).toArray(String[]::new))
                .update();
        service.jdbc()
                .sql("INSERT INTO authorities (ref, applied) VALUES (?, ?)")
                .params(signer, REVOKED)
                .update();
        service.jdbc().sql("VACUUM ANALYZE").update();
        tree = new StatusTree(revoked);
        ledger.commit(consortium.root().heartbeat(), heartbeat());
    }

    private LedgerRecord heartbeat() {
        return issuer.sign(Heartbeat.newBuilder()
                .setSigner(issuer.registration().ref().toId())
                .setTime(Timestamps.of(consortium.now()))
                .setStatusCount(count)
                .setStatusRoot(tree.root())
                .build());
    }

    private CertificateRef ref(long number) {
        return new CertificateRef(
                new Serial(BigInteger.valueOf(number)), alice.identity().ref().issuerKeyHash());
    }
}

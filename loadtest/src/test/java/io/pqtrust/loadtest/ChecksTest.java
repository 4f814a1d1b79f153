package io.pqtrust.loadtest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A load test that cannot fail shows nothing, so each way of failing is tried here. */
class ChecksTest {
    private static final Step STEP = new Step("issue", Catalogue.ML_DSA_44);
    private static final PrivateKey ISSUER = PrivateKey.generate(Catalogue.ML_DSA_44);
    private static final Name ALICE = Name.parse("CN=Alice");

    @ParameterizedTest
    @EnumSource
    void a_wrong_answer_is_counted_and_ends_its_visit(Driver driver, @TempDir Path results) throws IOException {
        Visit right =
                stopwatch -> stopwatch.time(STEP, () -> 1, answer -> WrongAnswerException.unless(answer == 1, "one"));
        Visit wrong = stopwatch -> {
            stopwatch.time(STEP, () -> 2, answer -> WrongAnswerException.unless(answer == 1, "one"));
            right.run(stopwatch);
        };
        Visit wrongLater =
                stopwatch -> stopwatch.checkAfterwards(STEP, () -> WrongAnswerException.unless(false, "two"));
        var statistics = new StepStatistics();
        Optional<Path> html =
                driver.run(List.of(right, wrong, right, wrongLater), Duration.ofSeconds(1), statistics, results);
        statistics.checkDeferred();

        assertThat(statistics.rows())
                .extracting(StepStatistics.Row::passed, StepStatistics.Row::failed)
                .containsExactly(tuple(2, 2));
        assertThat(statistics.problems())
                .containsExactly(
                        "1 x issue ML-DSA-44: wrong answer: expected one",
                        "1 x issue ML-DSA-44: wrong answer: expected two");
        if (driver == Driver.GATLING) {
            assertThat(Files.readString(html.orElseThrow())).contains("issue ML-DSA-44", "expected one");
        }
    }

    @Test
    void a_visit_starts_while_earlier_ones_wait() {
        var all = new CyclicBarrier(20);
        Visit waiting = stopwatch -> stopwatch.time(
                STEP,
                () -> {
                    try {
                        return all.await(1, TimeUnit.MINUTES);
                    } catch (Exception e) {
                        throw new IllegalStateException(e);
                    }
                },
                _ -> {});
        var statistics = new StepStatistics();
        OpenLoopScheduler.run(Collections.nCopies(20, waiting), Duration.ofMillis(20), statistics);
        assertThat(statistics.rows()).extracting(StepStatistics.Row::passed).containsExactly(20);
    }

    @Test
    void a_certificate_must_have_the_requests_key_and_name_and_the_issuers_signature() {
        PreparedCsr application =
                PreparedCsr.of(ALICE, Catalogue.ML_DSA_44, "", new Population.Signer("", ISSUER.publicKey()));
        PublicKey key = CertificateRequest.decode(application.request().getCsr().toByteArray())
                .publicKey();
        application.requireMetBy(answer(ALICE, key, ISSUER));
        assertThatThrownBy(() -> application.requireMetBy(answer(ALICE, ISSUER.publicKey(), ISSUER)))
                .hasMessageContaining("key");
        assertThatThrownBy(() -> application.requireMetBy(answer(Name.parse("CN=Bob"), key, ISSUER)))
                .hasMessageContaining("subject");
        assertThatThrownBy(() -> application.requireMetBy(answer(ALICE, key, PrivateKey.generate(Catalogue.ML_DSA_44))))
                .hasMessageContaining("signature");
    }

    @Test
    void a_verdict_must_be_the_known_one() {
        Verification valid = Verification.newBuilder().setValid(true).build();
        Verification unknown =
                Verification.newBuilder().setCode("unknown-certificate").build();
        assertThatThrownBy(() -> CertificateVisits.requireVerdict(valid, true))
                .isInstanceOf(WrongAnswerException.class);
        assertThatThrownBy(() -> CertificateVisits.requireVerdict(unknown, true))
                .isInstanceOf(WrongAnswerException.class);
        assertThatThrownBy(() -> CertificateVisits.requireVerdict(unknown, false))
                .isInstanceOf(WrongAnswerException.class);
    }

    @Test
    void a_leak_is_growth_but_warming_up_and_a_request_in_progress_are_not() {
        assertThat(heap(40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51).grew()).isTrue();
        assertThat(heap(20, 30, 38, 40, 40, 41, 40, 41, 40, 87, 41, 88).grew()).isFalse();
    }

    private static HeapHistory heap(long... mebibytes) {
        return new HeapHistory(
                "ca-service",
                LongStream.of(mebibytes).map(size -> size << 20).boxed().toList());
    }

    private static Certificate answer(Name subject, PublicKey key, PrivateKey signer) {
        Instant now = Instant.now();
        Instant later = now.plusSeconds(60);
        var root = CertificateDraft.authority(Name.parse("CN=Root"), signer.publicKey(), OptionalInt.of(0), now, later)
                .selfSign(signer);
        var leaf = CertificateDraft.signing(subject, key, now, later).sign(root, signer);
        return Certificate.newBuilder()
                .setSerial(leaf.serial().toString())
                .setPem(leaf.pem())
                .setStatus(CertificateStatus.CERTIFICATE_STATUS_ACTIVE)
                .build();
    }
}

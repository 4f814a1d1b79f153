package io.pqtrust.ca;

import static io.pqtrust.ca.TestCa.SERVICE;
import static io.pqtrust.ca.TestCa.csr;
import static io.pqtrust.ca.TestCa.kem;
import static io.pqtrust.ca.TestCa.key;
import static io.pqtrust.ca.TestCa.name;
import static io.pqtrust.ca.TestCa.renew;
import static io.pqtrust.ca.TestCa.revoke;
import static io.pqtrust.ca.TestCa.status;
import static io.pqtrust.ca.TestCa.subject;
import static io.pqtrust.ca.TestCa.user;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.api.Json;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Routes;
import io.pqtrust.api.ca.v1.CancelCodeRequest;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.CodeServiceGrpc;
import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.ca.v1.CreateCustodyRequest;
import io.pqtrust.api.ca.v1.CustodyServiceGrpc;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.RedeemCodeRequest;
import io.pqtrust.api.ca.v1.RevokeCertificateRequest;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.ca.TestCa.Held;
import io.pqtrust.ca.enrollment.KemChallenges;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.store.BarredKeys;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.x509.Serial;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** What a key gets wherever it lives, and what happens when the database changes while a call is signing. */
class SigningTest {
    private static final RevocationReason LEFT = RevocationReason.REVOCATION_REASON_AFFILIATION_CHANGED;
    private static final RevocationReason HOLD = RevocationReason.REVOCATION_REASON_CERTIFICATE_HOLD;
    private static final RevocationReason STOLEN = RevocationReason.REVOCATION_REASON_KEY_COMPROMISE;

    private final String issuer = FakeToken.newIssuer("ML-DSA-65");
    private final Held alice = user(issuer);
    private final String subject = subject();

    @AfterEach
    void removeHook() {
        FakeToken.duringNextSignature(null);
    }

    @Test
    void no_way_to_issue_or_revoke_holds_a_connection_while_it_signs() {
        String code = code().getCode();
        Held bob = user(issuer);
        Map<String, Runnable> calls = new LinkedHashMap<>();
        calls.put("issue", () -> user(issuer));
        calls.put(
                "EST",
                () -> post(
                        "/.well-known/est/" + issuer + "/simpleenroll",
                        csr(subject(), key()).toByteArray(),
                        name("key")));
        calls.put("code", () -> CodesTest.redeem(SERVICE, code, subject));
        calls.put("KEM", () -> kem(alice));
        calls.put("renew", () -> renew(alice, key()));
        calls.put(
                "custody",
                () -> SERVICE.call(
                        CustodyServiceGrpc.getCreateCustodyMethod(),
                        CreateCustodyRequest.newBuilder()
                                .setIssuer(issuer)
                                .setSubject(subject())
                                .setPassword("long enough")
                                .build()));
        calls.put("hold", () -> revoke(alice.serial(), HOLD));
        calls.put("release", () -> TestCa.release(alice.serial()));
        calls.put("revoke", () -> revoke(alice.serial(), STOLEN));
        calls.put("surrender", () -> HoldersTest.surrender(bob, bob, LEFT));

        calls.forEach((name, call) -> {
            List<Boolean> held = new CopyOnWriteArrayList<>();
            duringEverySignature(
                    () -> held.add(TransactionSynchronizationManager.hasResource(SERVICE.bean(DataSource.class))));
            call.run();
            assertThat(held).as(name).containsOnly(false);
        });
    }

    @Test
    void a_renewal_is_refused_if_its_certificate_is_revoked_meanwhile() {
        FakeToken.duringNextSignature(() -> revoke(alice.serial(), LEFT));

        assertRefused(ProblemCode.CERTIFICATE_REVOKED, alice.serial(), () -> renew(alice, key()));
        assertThat(stored()).isOne();
    }

    @Test
    void a_renewal_is_refused_if_another_wins_meanwhile() {
        FakeToken.duringNextSignature(() -> renew(alice, key()));

        assertRefused(ProblemCode.ALREADY_EXISTS, "renewed already", () -> renew(alice, key()));
        assertThat(stored()).isEqualTo(2);
    }

    @Test
    void a_renewal_is_refused_if_the_users_kem_certificate_is_held_meanwhile() {
        Held kem = kem(alice);
        FakeToken.duringNextSignature(() -> revoke(kem.serial(), HOLD));

        assertRefused(ProblemCode.CERTIFICATE_HELD, kem.serial(), () -> renew(alice, key()));
    }

    @Test
    void a_kem_key_is_refused_if_its_identity_is_held_meanwhile() {
        FakeToken.duringNextSignature(() -> revoke(alice.serial(), HOLD));

        assertRefused(ProblemCode.CERTIFICATE_HELD, alice.serial(), () -> kem(alice));
        assertThat(stored()).isOne();
    }

    @Test
    void a_kem_key_is_refused_if_its_challenge_is_withdrawn_meanwhile() {
        FakeToken.duringNextSignature(() -> SERVICE.bean(KemChallenges.class).forgetAll());

        assertRefused(ProblemCode.UNKNOWN_CHALLENGE, "send the request again", () -> kem(alice));
        assertThat(stored()).isOne();
    }

    @Test
    void a_code_is_refused_if_it_is_spent_or_cancelled_meanwhile() {
        EnrollmentCode spent = code();
        FakeToken.duringNextSignature(() -> CodesTest.redeem(SERVICE, spent.getCode(), subject));
        assertRefused(ProblemCode.INVALID_CODE, "spent", () -> CodesTest.redeem(SERVICE, spent.getCode(), subject));

        EnrollmentCode cancelled = code();
        FakeToken.duringNextSignature(() -> SERVICE.call(
                CodeServiceGrpc.getCancelCodeMethod(),
                CancelCodeRequest.newBuilder().setId(cancelled.getId()).build()));
        assertRefused(
                ProblemCode.INVALID_CODE, "cancelled", () -> CodesTest.redeem(SERVICE, cancelled.getCode(), subject));

        assertThat(stored()).isEqualTo(2);
    }

    @Test
    void an_attempt_whose_retry_spends_the_code_first_gives_the_retrys_answer() {
        byte[] request = Json.print(RedeemCodeRequest.newBuilder()
                .setCode(code().getCode())
                .setCsr(csr(subject, key()))
                .build());
        String path = Routes.of(CodeServiceGrpc.getRedeemCodeMethod()).getPath();
        String key = name("key");
        var retrys = new AtomicReference<String>();
        FakeToken.duringNextSignature(() -> retrys.set(post(path, request, key)));

        assertThat(post(path, request, key)).contains("BEGIN CERTIFICATE").isEqualTo(retrys.get());
        assertThat(stored()).isEqualTo(2);
    }

    @Test
    void a_user_is_not_continued_twice_by_codes_that_are_redeemed_together() {
        revoke(alice.serial(), STOLEN);
        var continuation = CreateCodeRequest.newBuilder().setContinues(alice.serial());
        String first = CodesTest.code(continuation).getCode();
        String second = CodesTest.code(continuation).getCode();
        FakeToken.duringNextSignature(
                () -> CodesTest.redeem(SERVICE, second, alice.view().getSubject()));

        assertRefused(
                ProblemCode.POLICY_VIOLATION,
                "still valid",
                () -> CodesTest.redeem(SERVICE, first, alice.view().getSubject()));
    }

    @Test
    void a_key_is_refused_if_it_is_barred_meanwhile() {
        FakeToken.duringNextSignature(() -> revoke(alice.serial(), STOLEN));

        assertRefused(ProblemCode.CERTIFICATE_REVOKED, "revoked as compromised", () -> certify(alice.key()));
        assertThat(stored()).isOne();
    }

    @Test
    void a_key_is_refused_while_its_bar_has_yet_to_commit() {
        SERVICE.inTransaction(() -> {
            StoredCertificate stolen =
                    SERVICE.bean(CertificateStore.class).get(Serial.parse(alice.serial()), CallContext.internal());
            SERVICE.bean(BarredKeys.class).bar(stolen, BarredKeys.Reach.of(Scope.EVERYTHING), CallContext.internal());

            assertThat(Problems.refusal(() -> certify(alice.key())).map(ProblemException::problemCode))
                    .contains(ProblemCode.UNAVAILABLE);
        });

        assertThat(stored()).isOne();
    }

    @Test
    void a_compromise_ends_a_certificate_that_its_key_gets_meanwhile() {
        var twin = new AtomicReference<Held>();
        FakeToken.duringNextSignature(() -> twin.set(certify(alice.key())));

        assertThat(revoke(alice.serial(), STOLEN).getEffects().getAlsoChangedList())
                .containsExactly(twin.get().serial());
        assertThat(status(twin.get())).isEqualTo("revoked");
    }

    @Test
    void a_thief_who_renews_during_every_attempt_cannot_put_off_a_revocation() {
        List<Held> chain = new CopyOnWriteArrayList<>(List.of(alice));
        duringEverySignature(() -> {
            // Once the revocation has taken the lock, a renewal would wait for it.
            if (!TransactionSynchronizationManager.isActualTransactionActive()) {
                chain.add(renew(chain.getLast(), key()));
            }
        });

        revoke(alice.serial(), LEFT);

        assertThat(chain)
                .hasSizeGreaterThan(GroupCommit.OPTIMISTIC_ATTEMPTS)
                .map(TestCa::status)
                .containsOnly("revoked");
        assertThat(statusNumbers())
                .isEqualTo(LongStream.rangeClosed(1, chain.size()).boxed().toList());
    }

    @Test
    void a_status_is_numbered_again_if_another_replica_takes_its_number_meanwhile() {
        Held bob = user(issuer);
        TestService other = TestCa.replicas().getLast();
        FakeToken.duringNextSignature(() -> other.call(
                CertificateServiceGrpc.getRevokeCertificateMethod(),
                RevokeCertificateRequest.newBuilder().setSerial(bob.serial()).build()));

        revoke(alice.serial(), LEFT);

        assertThat(Stream.of(alice, bob).map(TestCa::status)).containsOnly("revoked");
        assertThat(statusNumbers()).containsExactly(1L, 2L);
    }

    @Test
    void revocations_under_one_key_sign_at_the_same_time_and_commit_in_the_order_of_their_numbers() {
        Held bob = user(issuer);
        var signatures = new AtomicInteger();
        var second = new AtomicReference<CompletableFuture<?>>();
        FakeToken.duringNextSignature(() -> {
            duringEverySignature(signatures::incrementAndGet);
            second.set(CompletableFuture.runAsync(() -> revoke(bob.serial(), LEFT)));
            await().atMost(Duration.ofSeconds(20)).until(() -> signatures.get() > 0);
            // Out of order, it would use up its attempts meanwhile, and then take the first number.
            await().during(Duration.ofSeconds(1)).until(() -> !second.get().isDone());
        });

        revoke(alice.serial(), LEFT);
        second.get().join();

        assertThat(Stream.of(alice, bob).map(TestCa::status)).containsOnly("revoked");
        assertThat(statusNumbers()).containsExactly(1L, 2L);
    }

    @Test
    void a_revocation_that_fails_leaves_no_gap_before_one_that_was_numbered_after_it() {
        Held bob = user(issuer);
        var second = new AtomicReference<CompletableFuture<?>>();
        FakeToken.duringNextSignature(() -> {
            var numbered = new CompletableFuture<Void>();
            FakeToken.duringNextSignature(() -> numbered.complete(null));
            second.set(CompletableFuture.runAsync(() -> revoke(bob.serial(), LEFT)));
            numbered.orTimeout(20, TimeUnit.SECONDS).join();
            throw new ProblemException(ProblemCode.UNAVAILABLE, "the token is unplugged");
        });

        assertRefused(ProblemCode.UNAVAILABLE, "unplugged", () -> revoke(alice.serial(), LEFT));
        second.get().join();

        assertThat(Stream.of(alice, bob).map(TestCa::status)).containsExactly("active", "revoked");
        assertThat(statusNumbers()).containsExactly(1L);
    }

    @Test
    void revocations_on_two_replicas_at_once_share_commits_and_use_each_number_once() {
        List<TestService> replicas = TestCa.replicas();
        List<Held> users = TestCa.together(48, _ -> user(issuer));

        TestCa.together(
                users.size(),
                caller -> replicas.get(caller % 4 / 3)
                        .call(
                                CertificateServiceGrpc.getRevokeCertificateMethod(),
                                RevokeCertificateRequest.newBuilder()
                                        .setSerial(users.get(caller).serial())
                                        .build()));

        assertThat(statusNumbers())
                .isEqualTo(LongStream.rangeClosed(1, users.size()).boxed().toList());
        assertThat(SERVICE.jdbc()
                        .sql("SELECT count(DISTINCT xmin::text) FROM statuses WHERE authority = ?")
                        .param(TestCa.details(issuer).getCertificate().getSerial())
                        .query(Long.class)
                        .single())
                .isLessThan(users.size());
    }

    @Test
    void a_tokens_key_uses_no_more_than_its_sessions() {
        var release = new CompletableFuture<Void>();
        Runnable[] stall = new Runnable[1];
        stall[0] = () -> {
            FakeToken.duringNextSignature(stall[0]);
            release.join();
        };
        FakeToken.duringNextSignature(stall[0]);
        FakeToken.MOST_AT_ONCE.set(0);

        var issued = CompletableFuture.supplyAsync(() -> TestCa.together(4 * FakeToken.SESSIONS, _ -> user(issuer)));
        await().until(() -> FakeToken.MOST_AT_ONCE.get() >= FakeToken.SESSIONS);
        release.complete(null);

        assertThat(issued.join()).map(TestCa::status).containsOnly("active");
        assertThat(FakeToken.MOST_AT_ONCE).hasValue(FakeToken.SESSIONS);
    }

    @Test
    void a_tokens_key_waits_in_its_algorithms_queue_and_is_timed() {
        String algorithm = "SLH-DSA-SHAKE-192f";
        String slow = FakeToken.newIssuer(algorithm);
        var thread = new AtomicReference<String>();
        FakeToken.duringNextSignature(() -> thread.set(Thread.currentThread().getName()));

        user(slow);

        assertThat(thread.get()).startsWith(algorithm);
        assertThat(SERVICE.bean(MeterRegistry.class)
                        .get("pqtrust.crypto.duration")
                        .tags("algorithm", algorithm, "operation", "sign")
                        .timer()
                        .count())
                .isPositive();
    }

    /** The signatures that the action itself causes are left alone. */
    private static void duringEverySignature(Runnable action) {
        FakeToken.duringNextSignature(() -> {
            action.run();
            duringEverySignature(action);
        });
    }

    private EnrollmentCode code() {
        return CodesTest.code(CreateCodeRequest.newBuilder().setSubject(subject).setIssuer(issuer));
    }

    private Held certify(PrivateKey key) {
        return new Held(
                TestCa.issue(IssueCertificateRequest.newBuilder()
                        .setCsr(csr(subject(), key))
                        .setIssuer(issuer)),
                key);
    }

    private static String post(String path, byte[] body, String idempotencyKey) {
        try (HttpClient http = HttpClient.newHttpClient()) {
            HttpResponse<String> response = http.sendAsync(
                            HttpRequest.newBuilder(SERVICE.url(path))
                                    .header("Authorization", "Bearer " + SERVICE.adminToken())
                                    .header("Content-Type", body[0] == '{' ? "application/json" : "application/pkcs10")
                                    .header("Idempotency-Key", idempotencyKey)
                                    .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                                    .build(),
                            HttpResponse.BodyHandlers.ofString())
                    .join();
            assertThat(response.statusCode()).as(response.body()).isBetween(200, 201);
            return response.body();
        }
    }

    private long stored() {
        return SERVICE.jdbc()
                .sql("SELECT count(*) FROM certificates WHERE issuer = ? AND profile <> ?")
                .params(issuer, ProfileRules.RECEIPTS)
                .query(Long.class)
                .single();
    }

    private List<Long> statusNumbers() {
        return SERVICE.jdbc()
                .sql("SELECT number FROM statuses WHERE authority = ? ORDER BY number")
                .param(TestCa.details(issuer).getCertificate().getSerial())
                .query(Long.class)
                .list();
    }
}

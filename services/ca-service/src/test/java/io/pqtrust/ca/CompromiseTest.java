package io.pqtrust.ca;

import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_AFFILIATION_CHANGED;
import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_KEY_COMPROMISE;
import static io.pqtrust.ca.TestCa.SERVICE;
import static io.pqtrust.ca.TestCa.csr;
import static io.pqtrust.ca.TestCa.kem;
import static io.pqtrust.ca.TestCa.key;
import static io.pqtrust.ca.TestCa.newIssuer;
import static io.pqtrust.ca.TestCa.renew;
import static io.pqtrust.ca.TestCa.revoke;
import static io.pqtrust.ca.TestCa.status;
import static io.pqtrust.ca.TestCa.subject;
import static io.pqtrust.ca.TestCa.user;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.access.v1.CreateTokenRequest;
import io.pqtrust.api.access.v1.Role;
import io.pqtrust.api.access.v1.TokenServiceGrpc;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.CodeServiceGrpc;
import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.RedeemCodeRequest;
import io.pqtrust.api.ca.v1.RevokeCertificateRequest;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.ca.TestCa.Held;
import io.pqtrust.ca.revocation.Revocations;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.x509.Serial;
import java.security.cert.CRLReason;
import java.security.cert.X509CRLEntry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CompromiseTest {
    private static final RevocationReason STOLEN = REVOCATION_REASON_KEY_COMPROMISE;

    private final Held alice = user("");

    @Test
    void a_compromised_key_is_not_certified_again_by_request_code_or_renewal() {
        Held bob = user("");
        String subject = subject();
        var redemption = RedeemCodeRequest.newBuilder()
                .setCode(CodesTest.code(CreateCodeRequest.newBuilder().setSubject(subject))
                        .getCode())
                .setCsr(csr(subject, alice.key()))
                .build();

        revoke(alice.serial(), STOLEN);

        assertBarred(() -> certify(alice.key(), ""));
        assertBarred(() -> TestCa.anyone(CodeServiceGrpc.getRedeemCodeMethod(), redemption));
        assertBarred(() -> renew(bob, alice.key()));
    }

    @Test
    void its_other_certificates_end_with_their_renewals() {
        Held twin = certify(alice.key(), newIssuer());
        Held thiefs = renew(twin, key());

        Certificate answer = revoke(alice.serial(), STOLEN);

        assertThat(Stream.of(twin, thiefs).map(TestCa::status)).containsOnly("revoked");
        assertThat(answer.getEffects().getAlsoChangedList()).containsExactlyInAnyOrder(twin.serial(), thiefs.serial());
        assertBarred(() -> certify(thiefs.key(), ""));
    }

    @Test
    void another_reason_bars_nothing() {
        Held twin = certify(alice.key(), "");

        revoke(alice.serial(), REVOCATION_REASON_AFFILIATION_CHANGED);

        assertThat(status(renew(twin, alice.key()))).isEqualTo("active");
    }

    @Test
    void a_stolen_identity_takes_its_kem_key_with_it_but_not_the_reverse() {
        Held stolen = kem(alice);
        Held bob = user("");
        Held bobs = kem(bob, stolen.key());

        revoke(alice.serial(), STOLEN);

        assertThat(Stream.of(bobs, bob).map(TestCa::status)).containsExactly("revoked", "active");
        assertBarred(() -> kem(user(""), stolen.key()));
        assertThat(status(renew(bob, bob.key()))).isEqualTo("active");
    }

    @Test
    void a_hybrid_and_its_half_share_their_fate() {
        PrivateKey pair = PrivateKey.generate(Catalogue.named("Alt-ECDSA-P256-ML-DSA-65"));
        PrivateKey half = pair.alternative().orElseThrow();
        Held hybrid = certify(pair, "");

        revoke(certify(half, "").serial(), STOLEN);

        assertThat(status(hybrid)).isEqualTo("revoked");
        assertBarred(() -> certify(pair, ""));
    }

    @Test
    void a_confined_registrar_who_replays_a_request_bars_the_key_in_its_own_scope_alone() {
        String issuer = newIssuer();
        String token = SERVICE.call(
                        TokenServiceGrpc.getCreateTokenMethod(),
                        CreateTokenRequest.newBuilder()
                                .setName(TestCa.name("registrar"))
                                .setRole(Role.ROLE_REGISTRAR)
                                .addIssuers(issuer)
                                .build())
                .getToken();
        Held replayed = certify(alice.key(), issuer);
        Held within = certify(alice.key(), issuer);

        Certificate answer = SERVICE.call(
                CertificateServiceGrpc.getRevokeCertificateMethod(),
                RevokeCertificateRequest.newBuilder()
                        .setSerial(replayed.serial())
                        .setReason(STOLEN)
                        .build(),
                token);

        assertThat(answer.getEffects().getOutOfReach()).isEqualTo(1);
        assertThat(Stream.of(within, renew(alice, alice.key())).map(TestCa::status))
                .containsExactly("revoked", "active");
        assertBarred(() -> certify(alice.key(), issuer));

        revoke(replayed.serial(), STOLEN);

        assertThat(status(alice)).as("once an admin repeats it").isEqualTo("revoked");
    }

    @Test
    void the_keys_own_signature_reaches_every_issuer() {
        String issuer = newIssuer();
        Held twin = certify(alice.key(), issuer);
        Held rekeyed = renew(certify(alice.key(), issuer), key());

        HoldersTest.surrender(alice, alice, STOLEN);

        assertThat(Stream.of(twin, rekeyed).map(TestCa::status)).containsExactly("revoked", "held");
        assertBarred(() -> certify(alice.key(), issuer));
    }

    @Test
    void a_holder_who_renews_onto_a_bystanders_request_cannot_have_the_bystander_revoked() {
        Held mallory = user("");
        Held replayed = renew(mallory, alice.key());

        HoldersTest.surrender(mallory, mallory, STOLEN);
        revoke(mallory.serial(), STOLEN);

        assertThat(status(replayed)).isEqualTo("revoked");
        assertThat(status(renew(alice, alice.key()))).isEqualTo("active");
    }

    @Test
    void a_certificate_that_is_issued_during_the_revocation_ends_too_or_is_refused() {
        for (int round = 0; round < 5; round++) {
            Held victim = user("");
            List<Optional<Held>> issued = TestCa.together(8, caller -> {
                if (caller == 4) {
                    revoke(victim.serial(), STOLEN);
                    return Optional.empty();
                }
                try {
                    return Optional.of(certify(victim.key(), ""));
                } catch (ProblemException refused) {
                    assertThat(refused.problemCode()).isIn(ProblemCode.CERTIFICATE_REVOKED, ProblemCode.UNAVAILABLE);
                    return Optional.empty();
                }
            });

            assertThat(issued.stream().flatMap(Optional::stream).map(TestCa::status))
                    .doesNotContain("active");
        }
    }

    @Test
    void a_key_that_an_earlier_release_revoked_is_barred_and_its_other_certificates_are_held() {
        Held twin = certify(alice.key(), "");
        // As 0.1.0 leaves them: a status with no bar, and a certificate that is not indexed.
        SERVICE.inTransaction(() -> {
            SERVICE.jdbc()
                    .sql("UPDATE certificates SET fingerprints = NULL WHERE serial = ?")
                    .param(twin.serial())
                    .update();
            SERVICE.bean(Revocations.class)
                    .revoke(
                            SERVICE.bean(CertificateStore.class)
                                    .get(Serial.parse(alice.serial()), CallContext.internal()),
                            STOLEN);
        });

        SERVICE.clock().advance(Duration.ofMinutes(2));
        await().atMost(Duration.ofMinutes(1)).until(() -> status(twin).equals("held"));

        assertBarred(() -> certify(alice.key(), ""));
        TestCa.release(twin.serial());
        assertBarred(() -> renew(twin, key()));
        assertBarred(() -> kem(twin));
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"UNRECOGNIZED", "REVOCATION_REASON_KEY_COMPROMISE"})
    void a_compromise_replaces_any_earlier_reason(RevocationReason earlier) {
        Held kem = kem(alice);
        revoke(kem.serial(), earlier);
        revoke(alice.serial(), earlier);

        assertThat(revoke(alice.serial(), STOLEN).getRevocation().getReason()).isEqualTo(STOLEN);
        assertThat(revoke(alice.serial(), earlier).getRevocation().getReason()).isEqualTo(STOLEN);
        assertBarred(() -> certify(alice.key(), ""));
    }

    @Test
    void the_crl_gives_an_identitys_compromise_for_its_kem_certificate_too() {
        Held kem = kem(alice);
        revoke(kem.serial(), RevocationReason.REVOCATION_REASON_SUPERSEDED);
        revoke(alice.serial(), REVOCATION_REASON_AFFILIATION_CHANGED);

        revoke(alice.serial(), STOLEN);

        assertThat(revoke(kem.serial(), REVOCATION_REASON_AFFILIATION_CHANGED)
                        .getRevocation()
                        .getReason())
                .isEqualTo(STOLEN);
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(List.of(alice, kem))
                        .map(held -> TestCa.crlOf(held).getRevokedCertificate(TestCa.jdk(held.certificate())))
                        .doesNotContainNull()
                        .map(X509CRLEntry::getRevocationReason)
                        .containsOnly(CRLReason.KEY_COMPROMISE));
    }

    private static Held certify(PrivateKey key, String issuer) {
        return new Held(
                TestCa.issue(IssueCertificateRequest.newBuilder()
                        .setCsr(csr(subject(), key))
                        .setIssuer(issuer)),
                key);
    }

    private static void assertBarred(Runnable issue) {
        assertRefused(ProblemCode.CERTIFICATE_REVOKED, "revoked as compromised", issue::run);
    }
}

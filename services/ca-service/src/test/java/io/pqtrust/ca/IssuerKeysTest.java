package io.pqtrust.ca;

import static io.pqtrust.ca.TestCa.SERVICE;
import static io.pqtrust.ca.TestCa.anyone;
import static io.pqtrust.ca.TestCa.awaitListed;
import static io.pqtrust.ca.TestCa.createIssuer;
import static io.pqtrust.ca.TestCa.crlOf;
import static io.pqtrust.ca.TestCa.kem;
import static io.pqtrust.ca.TestCa.key;
import static io.pqtrust.ca.TestCa.name;
import static io.pqtrust.ca.TestCa.newIssuer;
import static io.pqtrust.ca.TestCa.renew;
import static io.pqtrust.ca.TestCa.revoke;
import static io.pqtrust.ca.TestCa.status;
import static io.pqtrust.ca.TestCa.subject;
import static io.pqtrust.ca.TestCa.user;
import static io.pqtrust.ca.TestCa.verify;
import static io.pqtrust.pki.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.ca.v1.GetCrossCertificatesRequest;
import io.pqtrust.api.ca.v1.GetIssuerRequest;
import io.pqtrust.api.ca.v1.ImportIssuerChainRequest;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.IssuerDetails;
import io.pqtrust.api.ca.v1.IssuerServiceGrpc;
import io.pqtrust.api.ca.v1.RetireIssuerRequest;
import io.pqtrust.api.ca.v1.RollOverIssuerRequest;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.ca.TestCa.Held;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.chain.OfflineVerifier;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Pem;
import io.pqtrust.pki.x509.Serial;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralSubtree;
import org.bouncycastle.asn1.x509.NameConstraints;
import org.junit.jupiter.api.Test;

class IssuerKeysTest {
    private final Instant now = SERVICE.clock().instant();
    private final PrivateKey offlineKey = key();
    private final Certificate offline = authority(Name.parse(subject()), offlineKey.publicKey())
            .numbered(Serial.parse("01"))
            .selfSign(offlineKey);

    @Test
    void an_outside_root_signs_the_request_and_the_issuer_then_works() {
        IssuerDetails waiting = createIssuer(CreateIssuerRequest.newBuilder().setExternal(true));
        String name = waiting.getName();
        assertRefused(ProblemCode.MISSING_DEPENDENCY, "waits for its certificate", () -> user(name));
        Certificate signed = draftFor(waiting).sign(offline, offlineKey);

        assertRefused(ProblemCode.INVALID_CHAIN, "up to its root", () -> install(name, signed));
        assertRefused(
                ProblemCode.INVALID_CHAIN,
                "does not hold the key",
                () -> install(
                        name,
                        offline,
                        authority(signed.subject(), key().publicKey()).sign(offline, offlineKey)));
        assertRefused(
                ProblemCode.INVALID_CHAIN,
                "CA:TRUE",
                () -> install(
                        name,
                        offline,
                        CertificateDraft.signing(signed.subject(), signed.publicKey(), now, offline.notAfter())
                                .sign(offline, offlineKey)));
        assertRefused(
                ProblemCode.BAD_SIGNATURE,
                "does not verify",
                () -> install(name, offline, draftFor(waiting).sign(offline, key())));
        IssuerDetails installed = install(name, offline, signed);

        assertThat(installed.getExternal()).isTrue();
        assertThat(install(name, signed, offline)).isEqualTo(installed);
        Held user = user(name);
        assertThat(user.chain()).endsWith(signed, offline);

        IssuerDetails rolling = rollOver(RollOverIssuerRequest.newBuilder().setName(name));
        assertThat(user(name).chain()).contains(signed);
        assertThat(rollOver(RollOverIssuerRequest.newBuilder().setName(name)).getCsr())
                .isEqualTo(rolling.getCsr());
        assertRefused(
                ProblemCode.ALREADY_EXISTS,
                "replace the waiting key",
                () -> rollOver(RollOverIssuerRequest.newBuilder().setName(name).setParent("root")));
        Certificate second = draftFor(rolling).sign(offline, offlineKey);
        install(name, second, offline);
        assertThat(user(name).chain()).endsWith(second, offline);

        revoke(signed.serialText(), RevocationReason.REVOCATION_REASON_CA_COMPROMISE);
        assertThat(List.of(status(user), status(user(name)))).containsExactly("revoked", "active");
    }

    @Test
    void a_leaf_for_an_issuers_request_cannot_end_the_issuer_but_the_issuers_compromise_bars_its_key() {
        IssuerDetails waiting = createIssuer(externalInTest());
        Certificate signed = draftFor(waiting).sign(offline, offlineKey);
        install(waiting.getName(), signed, offline);
        var replay = IssueCertificateRequest.newBuilder().setCsr(waiting.getCsrBytes());
        String first = TestCa.issue(replay).getSerial();
        Held user = user(waiting.getName());

        assertThat(revoke(first, RevocationReason.REVOCATION_REASON_KEY_COMPROMISE)
                        .getEffects()
                        .getOutOfReach())
                .isEqualTo(1);
        assertThat(status(user)).isEqualTo("active");

        IssuerDetails other = createIssuer(externalInTest());
        Certificate stolen = draftFor(other).sign(offline, offlineKey);
        install(other.getName(), stolen, offline);
        revoke(stolen.serialText(), RevocationReason.REVOCATION_REASON_CA_COMPROMISE);

        assertRefused(
                ProblemCode.CERTIFICATE_REVOKED,
                "revoked as compromised",
                () -> TestCa.issue(replay.setCsr(other.getCsrBytes())));
    }

    @Test
    void a_waiting_key_that_is_barred_is_not_imported() {
        IssuerDetails waiting = createIssuer(externalInTest());
        revoke(
                TestCa.issue(IssueCertificateRequest.newBuilder().setCsr(waiting.getCsrBytes()))
                        .getSerial(),
                RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);

        assertRefused(
                ProblemCode.CERTIFICATE_REVOKED,
                "revoked as compromised",
                () -> install(waiting.getName(), draftFor(waiting).sign(offline, offlineKey), offline));
    }

    @Test
    void an_import_that_was_refused_late_can_be_repeated() {
        IssuerDetails waiting = createIssuer(CreateIssuerRequest.newBuilder().setExternal(true));
        CertificateRequest request =
                PkiFile.of(waiting.getCsr().getBytes(UTF_8)).request();
        Certificate early = CertificateDraft.authority(
                        request.subject(),
                        request.publicKey(),
                        OptionalInt.empty(),
                        now.plusSeconds(3600),
                        offline.notAfter())
                .sign(offline, offlineKey);
        assertRefused(
                ProblemCode.CERTIFICATE_NOT_YET_VALID,
                "not valid before",
                () -> install(waiting.getName(), early, offline));
        SERVICE.clock().advance(Duration.ofHours(2));

        install(waiting.getName(), early, offline);

        assertThat(TestCa.replicas()
                        .getLast()
                        .call(
                                IssuerServiceGrpc.getGetIssuerMethod(),
                                GetIssuerRequest.newBuilder()
                                        .setName(waiting.getName())
                                        .build())
                        .getCertificate()
                        .getPem())
                .endsWith(offline.pem());
    }

    @Test
    void an_outside_cas_name_constraints_hold_before_anything_is_signed() {
        IssuerDetails waiting = createIssuer(CreateIssuerRequest.newBuilder().setExternal(true));
        install(
                waiting.getName(),
                offline,
                draftFor(waiting)
                        .with(
                                Extension.nameConstraints,
                                true,
                                new NameConstraints(
                                        new GeneralSubtree[] {
                                            new GeneralSubtree(new GeneralName(GeneralName.dNSName, "bank.example"))
                                        },
                                        null))
                        .sign(offline, offlineKey));

        assertThat(status(user(waiting.getName(), "tls-server", "CN=www.bank.example")))
                .isEqualTo("active");
        assertRefused(
                ProblemCode.INVALID_CHAIN,
                "DNS:www.other.example",
                () -> user(waiting.getName(), "tls-server", "CN=www.other.example"));
    }

    @Test
    void after_a_rollover_the_old_key_still_answers_for_its_certificates() {
        String name = newIssuer();
        Held before = user(name);

        IssuerDetails rolled =
                rollOver(RollOverIssuerRequest.newBuilder().setName(name).setAlgorithm("ML-DSA-87"));

        assertThat(rolled.getCertificate().getSubject()).endsWith(name + " G2");
        assertThat(user(name).chain().get(1).publicKey().algorithm()).isEqualTo(Catalogue.ML_DSA_87);
        assertThat(verify(before.serial()).getValid()).isTrue();
        Held renewed = renew(before, before.key());
        assertThat(renewed.chain().get(1).serialText())
                .isEqualTo(rolled.getCertificate().getSerial());
        revoke(before.serial(), RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
        awaitListed(before, true);
        awaitListed(renewed, true);
        assertThat(crlOf(before).getRevokedCertificates()).hasSize(1);
    }

    @Test
    void a_renewal_that_the_issuer_cut_short_does_not_lengthen_the_next() {
        String name =
                createIssuer(CreateIssuerRequest.newBuilder().setValidity("3d")).getName();
        PrivateKey key = key();
        var first = new Held(
                TestCa.issue(IssueCertificateRequest.newBuilder()
                        .setIssuer(name)
                        .setValidity("2d")
                        .setCsr(TestCa.csr(subject(), key))),
                key);
        SERVICE.clock().advance(Duration.ofHours(36));
        Held cut = renew(first, key);
        rollOver(RollOverIssuerRequest.newBuilder().setName(name));

        Certificate next = renew(cut, key).certificate();

        assertThat(Duration.between(next.notBefore(), next.notAfter())).isEqualTo(Duration.ofDays(2));
    }

    @Test
    void two_keys_of_a_root_vouch_for_each_other_until_one_is_revoked() {
        String root =
                createIssuer(CreateIssuerRequest.newBuilder().setRoot(true)).getName();
        Held before = user(root);
        rollOver(RollOverIssuerRequest.newBuilder().setName(root));
        Held after = user(root);
        Certificate oldRoot = before.chain().getLast();

        assertThat(isTrusted(after, oldRoot, cross(root))).isTrue();
        assertThat(isTrusted(before, after.chain().getLast(), cross(root))).isTrue();
        assertThat(isTrusted(after, oldRoot, List.of())).isFalse();

        revoke(oldRoot.serialText(), RevocationReason.REVOCATION_REASON_CA_COMPROMISE);
        assertThat(cross(root)).isEmpty();
        assertThat(List.of(status(before), status(after))).containsExactly("revoked", "active");
        await().atMost(Duration.ofMinutes(1)).until(() -> crlOf(after).getRevokedCertificates() != null);
    }

    @Test
    void an_issuer_does_not_move_under_a_root_that_the_trust_list_lacks() {
        String root =
                createIssuer(CreateIssuerRequest.newBuilder().setRoot(true)).getName();
        assertRefused(
                ProblemCode.UNTRUSTED,
                "add that root to the trust list",
                () -> rollOver(
                        RollOverIssuerRequest.newBuilder().setName(newIssuer()).setParent(root)));
    }

    @Test
    void a_retired_issuer_signs_no_certificate_but_still_revokes() {
        String name = newIssuer();
        Held user = user(name);

        SERVICE.call(
                IssuerServiceGrpc.getRetireIssuerMethod(),
                RetireIssuerRequest.newBuilder().setName(name).build());

        assertRefused(ProblemCode.POLICY_VIOLATION, "retired", () -> user(name));
        assertRefused(ProblemCode.POLICY_VIOLATION, "retired", () -> kem(user));
        assertRefused(ProblemCode.POLICY_VIOLATION, "retired", () -> renew(user, user.key()));
        assertThat(verify(user.serial()).getValid()).isTrue();
        revoke(user.serial(), RevocationReason.REVOCATION_REASON_SUPERSEDED);
        awaitListed(user, true);
    }

    private boolean isTrusted(Held held, Certificate root, List<Certificate> others) {
        return new OfflineVerifier(
                        Trust.ofRoots(List.of(root)), List.of(), SERVICE.clock().instant())
                .verify(held.certificate(), others)
                .verification()
                .getValid();
    }

    private static List<Certificate> cross(String root) {
        String pem = anyone(
                        IssuerServiceGrpc.getGetCrossCertificatesMethod(),
                        GetCrossCertificatesRequest.newBuilder().setName(root).build())
                .getPem();
        return pem.isEmpty() ? List.of() : PkiFile.of(pem.getBytes(UTF_8)).certificates();
    }

    private static CreateIssuerRequest.Builder externalInTest() {
        return CreateIssuerRequest.newBuilder().setExternal(true).setSubject(TestCa.subject());
    }

    private CertificateDraft draftFor(IssuerDetails waiting) {
        CertificateRequest request =
                PkiFile.of(waiting.getCsr().getBytes(UTF_8)).request();
        request.requireSignedBy(request.publicKey());
        return authority(request.subject(), request.publicKey());
    }

    private CertificateDraft authority(Name subject, PublicKey key) {
        return CertificateDraft.authority(
                subject, key, OptionalInt.empty(), now.minusSeconds(60), now.plus(Duration.ofDays(4000)));
    }

    private static IssuerDetails install(String name, Certificate... chain) {
        return SERVICE.call(
                IssuerServiceGrpc.getImportIssuerChainMethod(),
                ImportIssuerChainRequest.newBuilder()
                        .setName(name)
                        .setChain(ByteString.copyFromUtf8(Pem.encode(List.of(chain))))
                        .build());
    }

    private static IssuerDetails rollOver(RollOverIssuerRequest.Builder request) {
        return SERVICE.call(IssuerServiceGrpc.getRollOverIssuerMethod(), request.build());
    }
}

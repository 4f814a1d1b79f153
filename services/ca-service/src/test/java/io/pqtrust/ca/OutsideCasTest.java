package io.pqtrust.ca;

import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_CA_COMPROMISE;
import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_SUPERSEDED;
import static io.pqtrust.ca.TestCa.SERVICE;
import static io.pqtrust.ca.TestCa.awaitListed;
import static io.pqtrust.ca.TestCa.createIssuer;
import static io.pqtrust.ca.TestCa.kem;
import static io.pqtrust.ca.TestCa.key;
import static io.pqtrust.ca.TestCa.name;
import static io.pqtrust.ca.TestCa.renew;
import static io.pqtrust.ca.TestCa.revoke;
import static io.pqtrust.ca.TestCa.status;
import static io.pqtrust.ca.TestCa.subject;
import static io.pqtrust.ca.TestCa.user;
import static io.pqtrust.ca.TestCa.verify;
import static io.pqtrust.pki.Refusals.assertRefused;
import static io.pqtrust.pki.TestExtensions.confinedTo;
import static io.pqtrust.pki.TestExtensions.criticalPolicies;
import static io.pqtrust.pki.TestExtensions.requiringPolicy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.CodeServiceGrpc;
import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.ca.v1.ImportIssuerChainRequest;
import io.pqtrust.api.ca.v1.IssuerDetails;
import io.pqtrust.api.ca.v1.IssuerServiceGrpc;
import io.pqtrust.api.ca.v1.Profile;
import io.pqtrust.api.ca.v1.ProfileKind;
import io.pqtrust.api.ca.v1.ProfileServiceGrpc;
import io.pqtrust.api.ca.v1.RollOverIssuerRequest;
import io.pqtrust.api.ca.v1.SetProfileRequest;
import io.pqtrust.ca.TestCa.Held;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.receipt.ReceiptKey;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.KeyPurpose;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Pem;
import io.pqtrust.pki.x509.Serial;
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.Test;

/** Issuers under a root and a policy CA that are kept elsewhere. */
class OutsideCasTest {
    private final Instant now = SERVICE.clock().instant();
    private final PrivateKey rootKey = key();
    private final PrivateKey policyKey = key();
    private final Certificate root =
            authority(Name.parse(subject()), rootKey.publicKey()).selfSign(rootKey);

    @Test
    void a_critical_usage_and_policy_are_imported_and_the_usage_confines_what_is_issued() {
        String issuer = imported(ca -> criticalPolicies(ca, "2.999.1")
                .with(Extension.extendedKeyUsage, true, new ExtendedKeyUsage(KeyPurposeId.id_kp_clientAuth)));

        assertThat(verify(kem(user(issuer)).serial()).getValid()).isTrue();
        assertThat(status(user(issuer, "tls-client", "CN=Batch"))).isEqualTo("active");
        assertThat(user(issuer, "identity", "CN=ann.lee").certificate().purposes())
                .containsExactly(KeyPurpose.parse("clientAuth"));
        assertRefused(
                ProblemCode.POLICY_VIOLATION, "[serverAuth]", () -> user(issuer, "tls-server", "CN=www.bank.example"));
    }

    @Test
    void a_policy_cas_name_constraints_bind_requests_codes_and_new_issuers() {
        String issuer = imported(ca -> confinedTo(ca, "bank.example", "secret.bank.example"));

        assertRefused(
                ProblemCode.INVALID_CHAIN,
                "covers the excluded",
                () -> user(issuer, "tls-server", "CN=*.bank.example"));
        assertRefused(ProblemCode.INVALID_CHAIN, "for a host", () -> user(issuer, "identity", "CN=ann.lee"));
        assertRefused(
                ProblemCode.INVALID_CHAIN,
                "for a host",
                () -> SERVICE.call(
                        CodeServiceGrpc.getCreateCodeMethod(),
                        CreateCodeRequest.newBuilder()
                                .setIssuer(issuer)
                                .setSubject("CN=ann.lee")
                                .build()));
        assertRefused(
                ProblemCode.INVALID_CHAIN,
                "for a host",
                () -> createIssuer(
                        CreateIssuerRequest.newBuilder().setParent(issuer).setSubject("CN=ca.other.example")));
    }

    @Test
    void a_required_policy_comes_from_the_profile_and_passes_to_kem_certificates_issuers_and_receipt_keys() {
        String issuer = imported(ca -> requiringPolicy(ca, "2.999.1"));
        assertRefused(ProblemCode.POLICY_VIOLATION, "one of the issuer's certificate policies", () -> user(issuer));
        assertRefused(
                ProblemCode.POLICY_VIOLATION, "[2.999.2]", () -> user(issuer, profileUnder("2.999.2"), subject()));
        assertRefused(ProblemCode.INVALID_REQUEST, "not a certificate policy", () -> profileUnder("gold"));
        String profile = profileUnder("2.999.1");

        Held user = user(issuer, profile, subject());
        String below =
                createIssuer(CreateIssuerRequest.newBuilder().setParent(issuer)).getName();

        for (Held held : List.of(kem(user), renew(user, key()), user(below, profile, subject()))) {
            assertThat(verify(held.serial()).getReason()).isEmpty();
        }
        List<Certificate> issuers = user.chain().subList(1, user.chain().size());
        ReceiptKey.draft(issuers.subList(0, 1), key().publicKey()).conforming(issuers);
    }

    @Test
    void an_issuer_that_the_path_length_leaves_nothing_to_issue_is_not_imported() {
        assertRefused(
                ProblemCode.POLICY_VIOLATION,
                "allows no further CA",
                () -> imported(ca -> ca.with(Extension.basicConstraints, true, new BasicConstraints(0))));
    }

    @Test
    void two_roots_may_give_one_serial_and_each_issuer_is_revoked_alone() {
        Serial serial = Serial.random();
        PrivateKey otherKey = key();
        Certificate other =
                authority(Name.parse(subject()), otherKey.publicKey()).selfSign(otherKey);
        IssuerDetails first = waiting();
        IssuerDetails second = waiting();
        Certificate firstSigned = draftFor(first).numbered(serial).sign(root, rootKey);
        Certificate secondSigned = draftFor(second).numbered(serial).sign(other, otherKey);
        install(first, firstSigned, root);
        String alias = install(second, secondSigned, other).getCertificate().getSerial();
        Held ann = user(first.getName());
        Held bob = user(second.getName());
        Held leaver = user(second.getName());

        assertThat(bob.chain()).endsWith(secondSigned, other);
        revoke(leaver.serial(), REVOCATION_REASON_SUPERSEDED);
        awaitListed(leaver, true);
        assertRefused(
                ProblemCode.AMBIGUOUS,
                alias + " for " + second.getName(),
                () -> revoke(serial.toString(), REVOCATION_REASON_CA_COMPROMISE));
        revoke(alias, REVOCATION_REASON_CA_COMPROMISE);
        assertThat(List.of(status(ann), status(bob), status(user(first.getName()))))
                .containsExactly("active", "revoked", "active");
        revoke(CertificateRef.of(firstSigned, root).alias().toString(), REVOCATION_REASON_SUPERSEDED);
        assertThat(status(ann)).isEqualTo("revoked");
    }

    @Test
    void one_root_may_not_give_one_serial_twice() {
        IssuerDetails waiting = waiting();

        assertRefused(
                ProblemCode.ALREADY_EXISTS,
                "to two certificates",
                () -> install(waiting, draftFor(waiting).numbered(root.serial()).sign(root, rootKey), root));
    }

    @Test
    void a_root_that_signed_itself_with_sha1_is_named_as_such() throws Exception {
        KeyPair pair = KeyPairGenerator.getInstance("RSA").generateKeyPair();
        var name = new X500Name("CN=Old Root");
        X509v3CertificateBuilder builder = new JcaX509v3CertificateBuilder(
                        name,
                        BigInteger.ONE,
                        Date.from(root.notBefore()),
                        Date.from(root.notAfter()),
                        name,
                        pair.getPublic())
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(true));
        Certificate old =
                Certificate.decode(builder.build(new JcaContentSignerBuilder("SHA1withRSA").build(pair.getPrivate()))
                        .getEncoded());
        IssuerDetails waiting = waiting();
        Certificate signed = draftFor(waiting)
                .sign(old, PkiFile.of(pair.getPrivate().getEncoded()).privateKey());

        assertRefused(
                ProblemCode.UNSUPPORTED_ALGORITHM,
                "the root CN=Old Root signed itself in a way that is not accepted: SHA-1",
                () -> install(waiting, signed, old));
    }

    @Test
    void when_the_policy_ca_has_expired_the_issuer_rolls_over_under_its_renewal() {
        Name name = Name.parse(subject());
        Certificate policy = CertificateDraft.authority(
                        name,
                        policyKey.publicKey(),
                        OptionalInt.empty(),
                        root.notBefore(),
                        now.plus(Duration.ofHours(1)))
                .sign(root, rootKey);
        IssuerDetails issuer = waiting();
        install(issuer, draftFor(issuer).sign(policy, policyKey), policy, root);
        SERVICE.clock().advance(Duration.ofHours(2));
        assertRefused(ProblemCode.CERTIFICATE_EXPIRED, "expired", () -> user(issuer.getName()));

        Certificate renewed = authority(name, policyKey.publicKey()).sign(root, rootKey);
        IssuerDetails rolling = SERVICE.call(
                IssuerServiceGrpc.getRollOverIssuerMethod(),
                RollOverIssuerRequest.newBuilder().setName(issuer.getName()).build());
        install(rolling, root, renewed, draftFor(rolling).sign(renewed, policyKey));

        Held user = user(issuer.getName());
        assertThat(user.chain()).endsWith(renewed, root);
        assertThat(verify(kem(user).serial()).getValid()).isTrue();
    }

    @Test
    void a_certificate_ends_with_the_first_ca_of_its_chain_and_its_renewal_under_a_later_one_lasts_in_full() {
        Name name = Name.parse(subject());
        Certificate policy = CertificateDraft.authority(
                        name,
                        policyKey.publicKey(),
                        OptionalInt.empty(),
                        root.notBefore(),
                        now.plus(Duration.ofDays(10)))
                .sign(root, rootKey);
        Certificate renewed = authority(name, policyKey.publicKey()).sign(root, rootKey);
        IssuerDetails issuer = waiting();
        // Signing as the renewed CA lets the issuer outlast the earlier one, as OpenSSL would.
        install(issuer, draftFor(issuer).sign(renewed, policyKey), policy, root);
        Held user = user(issuer.getName());

        assertThat(List.of(user, kem(user)))
                .allSatisfy(held -> assertThat(held.certificate().notAfter()).isEqualTo(policy.notAfter()));

        IssuerDetails rolling = SERVICE.call(
                IssuerServiceGrpc.getRollOverIssuerMethod(),
                RollOverIssuerRequest.newBuilder().setName(issuer.getName()).build());
        install(rolling, root, renewed, draftFor(rolling).sign(renewed, policyKey));
        assertThat(renew(user, key()).certificate().validity()).isGreaterThan(Duration.ofDays(300));
    }

    /** A new issuer under a policy CA that has this limit. */
    private String imported(UnaryOperator<CertificateDraft> limit) {
        Certificate policy = limit.apply(authority(Name.parse(subject()), policyKey.publicKey()))
                .sign(root, rootKey);
        IssuerDetails waiting = waiting();
        Certificate signed = criticalPolicies(draftFor(waiting), "2.999.1").sign(policy, policyKey);
        return install(waiting, policy, root, signed).getName();
    }

    private static String profileUnder(String policy) {
        Profile profile = Profile.newBuilder()
                .setName(name("policy"))
                .setKind(ProfileKind.PROFILE_KIND_IDENTITY)
                .setValidity("30d")
                .addPolicies(policy)
                .build();
        SERVICE.call(
                ProfileServiceGrpc.getSetProfileMethod(),
                SetProfileRequest.newBuilder()
                        .setName(profile.getName())
                        .setProfile(profile)
                        .build());
        return profile.getName();
    }

    private static IssuerDetails waiting() {
        return createIssuer(CreateIssuerRequest.newBuilder().setExternal(true));
    }

    private CertificateDraft draftFor(IssuerDetails waiting) {
        CertificateRequest request =
                PkiFile.of(waiting.getCsr().getBytes(UTF_8)).request();
        return authority(request.subject(), request.publicKey());
    }

    private CertificateDraft authority(Name subject, PublicKey key) {
        return CertificateDraft.authority(
                subject, key, OptionalInt.empty(), now.minusSeconds(60), now.plus(Duration.ofDays(4000)));
    }

    private static IssuerDetails install(IssuerDetails issuer, Certificate... chain) {
        return SERVICE.call(
                IssuerServiceGrpc.getImportIssuerChainMethod(),
                ImportIssuerChainRequest.newBuilder()
                        .setName(issuer.getName())
                        .setChain(ByteString.copyFromUtf8(Pem.encode(List.of(chain))))
                        .build());
    }
}

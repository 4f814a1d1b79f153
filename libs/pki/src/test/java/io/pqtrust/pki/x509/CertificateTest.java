package io.pqtrust.pki.x509;

import static io.pqtrust.api.ProblemCode.CERTIFICATE_EXPIRED;
import static io.pqtrust.api.ProblemCode.CERTIFICATE_NOT_YET_VALID;
import static io.pqtrust.api.ProblemCode.INVALID_CHAIN;
import static io.pqtrust.api.ProblemCode.MALFORMED_FILE;
import static io.pqtrust.pki.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.Mutations;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.file.PkiFile;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.DERSequence;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CertificateTest {
    private static final Instant NOW = Instant.parse("2027-01-31T12:00:00Z");
    private static final Instant END = NOW.plusSeconds(3600);
    private static final TestConsortium CONSORTIUM = new TestConsortium(Clock.fixed(NOW, ZoneOffset.UTC));
    private static final TestAuthority CA = CONSORTIUM.issuer();
    private static final TestUser ALICE = CA.user("Alice", NOW, END);
    private static final Certificate IDENTITY = ALICE.identity().certificate();
    private static final PrivateKey KEY = PrivateKey.generate(Catalogue.ML_DSA_44);

    @Test
    void the_jdk_reads_and_verifies_identity_and_kem_certificates() throws GeneralSecurityException {
        for (Certificate ours : List.of(IDENTITY, ALICE.kem().certificate())) {
            X509Certificate theirs = jdk(ours);
            theirs.verify(jdk(CA.certificate()).getPublicKey());

            assertThat(theirs.getSerialNumber()).isEqualTo(ours.serial().value());
            assertThat(theirs.getNotAfter().toInstant()).isEqualTo(END);
            assertThat(theirs.getKeyUsage()[0]).isEqualTo(ours.equals(IDENTITY));
            assertThat(theirs.getKeyUsage()[2]).isEqualTo(!ours.equals(IDENTITY));
            assertThat(theirs.getSubjectAlternativeNames()).singleElement().satisfies(name -> {
                assertThat(name.get(2)).isEqualTo("1.3.6.1.5.5.7.8.3");
                assertThat(new String((byte[]) name.get(1), UTF_8))
                        .endsWith("urn:uuid:" + IDENTITY.userId().orElseThrow());
            });
        }
    }

    @Test
    void validity_includes_its_first_and_its_last_second() {
        IDENTITY.requireValidAt(NOW);
        IDENTITY.requireValidAt(END.plusMillis(999));

        assertRefused(CERTIFICATE_NOT_YET_VALID, "not valid before", () -> IDENTITY.requireValidAt(NOW.minusMillis(1)));
        assertRefused(CERTIFICATE_EXPIRED, "enroll again", () -> IDENTITY.requireValidAt(END.plusSeconds(1)));
    }

    @Test
    void a_certificate_outlives_neither_its_issuer_nor_its_identity() {
        Instant far = Instant.parse("2099-01-01T00:00:00Z");

        assertThat(CA.user("Bob", NOW, far).identity().certificate().notAfter())
                .isEqualTo(CA.certificate().notAfter());
        assertThat(CA.issue(CertificateDraft.kem(IDENTITY, ALICE.kemKey().publicKey(), NOW, far))
                        .certificate()
                        .notAfter())
                .isEqualTo(END);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"1950-01-01T00:00:00Z", "2049-12-31T23:59:59Z", "2050-01-01T00:00:00Z", "9999-12-31T23:59:59Z"})
    void times_on_both_sides_of_2050_are_kept(Instant time) {
        assertThat(selfSigned(time).notAfter()).isEqualTo(time);
    }

    /** Peers in two time zones would disagree on a time without a zone. */
    @ParameterizedTest
    @ValueSource(strings = {"20991231235959.", "209912312359.00", "2099123123+0100", "20990231235959Z"})
    void a_time_in_any_other_form_than_rfc_5280_allows_is_refused(String time) {
        String der =
                new String(selfSigned(Instant.parse("2099-12-31T23:59:59Z")).der(), ISO_8859_1);

        assertRefused(
                MALFORMED_FILE,
                "not well-formed",
                () -> Certificate.decode(der.replace("20991231235959Z", time).getBytes(ISO_8859_1)));
    }

    @Test
    void a_kem_key_is_never_an_identity_whatever_its_key_usage_says() {
        CertificateDraft draft = CertificateDraft.kem(IDENTITY, ALICE.kemKey().publicKey(), NOW, END)
                .allowing(Usage.DIGITAL_SIGNATURE)
                .with(Certificate.RELATED_CERTIFICATE, false, new DERSequence(KEY.signatureIdentifier()));

        assertThat(CA.issue(draft).certificate().isIdentity()).isFalse();
    }

    @Test
    void a_path_may_not_hold_more_cas_than_its_issuer_allows() {
        Certificate limited =
                CA.issue(authority("CN=Limited", OptionalInt.of(0))).certificate();
        Certificate below = authority("CN=Below", OptionalInt.empty()).sign(limited, KEY);
        Certificate leaf = identity().sign(below, KEY);

        CertificatePath.verify(List.of(identity().sign(limited, KEY), limited, CA.certificate()));

        assertRefused(INVALID_CHAIN, "allows 0 CAs", () -> CertificatePath.verify(List.of(leaf, below, limited)));
    }

    @Test
    void a_path_needs_matching_names_as_well_as_keys() {
        Certificate one = CA.issue(authority("CN=One", OptionalInt.empty())).certificate();
        Certificate other = CA.issue(authority("CN=Other", OptionalInt.empty())).certificate();

        assertRefused(
                INVALID_CHAIN,
                "was issued by CN=One",
                () -> CertificatePath.verify(List.of(identity().sign(one, KEY), other)));
    }

    @Test
    void an_unknown_extension_breaks_a_path_only_if_it_is_critical() {
        var type = new ASN1ObjectIdentifier("2.999.1");
        Certificate plain =
                CA.issue(identity().with(type, false, DERNull.INSTANCE)).certificate();
        Certificate critical =
                CA.issue(identity().with(type, true, DERNull.INSTANCE)).certificate();

        CertificatePath.verify(List.of(plain, CA.certificate()));

        assertRefused(INVALID_CHAIN, "2.999.1", () -> CertificatePath.verify(List.of(critical, CA.certificate())));
    }

    @Test
    void one_verified_signer_does_not_vouch_for_another() {
        assertThat(IDENTITY.isSignedBy(CA.key().publicKey())).isTrue();
        assertThat(IDENTITY.isSignedBy(ALICE.identityKey().publicKey())).isFalse();
    }

    @Test
    void endless_nesting_is_refused() {
        byte[] nested = HexFormat.of().parseHex("3080".repeat(100_000));

        assertRefused(MALFORMED_FILE, "more than 48 levels", () -> Certificate.decode(nested));
        assertRefused(
                MALFORMED_FILE, "more than 48 levels", () -> PkiFile.of(nested).request());
    }

    @Property(seed = "12", tries = 3000)
    void a_damaged_certificate_is_refused_or_does_not_verify(@ForAll long seed, @ForAll boolean kem) {
        byte[] damaged = Mutations.of((kem ? ALICE.kem().certificate() : IDENTITY).der(), new Random(seed));

        assertThat(Problems.refusal(() -> {
                    Certificate read = Certificate.decode(damaged);
                    assertThat(read.subject() + " " + read.issuer()).doesNotContainPattern("\\p{Cc}");
                    CertificatePath.verify(List.of(read, CA.certificate()));
                }))
                .isPresent();
    }

    private static Certificate selfSigned(Instant time) {
        return CertificateDraft.authority(Name.parse("CN=Root"), KEY.publicKey(), OptionalInt.empty(), time, time)
                .selfSign(KEY);
    }

    private static CertificateDraft authority(String name, OptionalInt pathLength) {
        return CertificateDraft.authority(Name.parse(name), KEY.publicKey(), pathLength, NOW, END);
    }

    private static CertificateDraft identity() {
        return CertificateDraft.identity(Name.parse("CN=Bob"), KEY.publicKey(), UUID.randomUUID(), NOW, END);
    }

    private static X509Certificate jdk(Certificate certificate) throws GeneralSecurityException {
        return (X509Certificate) CertificateFactory.getInstance("X.509", "SUN")
                .generateCertificate(ByteString.copyFromUtf8(certificate.pem()).newInput());
    }
}

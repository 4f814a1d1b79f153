package io.pqtrust.pki.x509;

import static io.pqtrust.api.ProblemCode.BAD_SIGNATURE;
import static io.pqtrust.pki.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.crypto.Encapsulation;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.Mutations;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.file.PkiFile;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.bouncycastle.asn1.DERSet;
import org.bouncycastle.asn1.pkcs.Attribute;
import org.bouncycastle.asn1.pkcs.CertificationRequestInfo;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.junit.jupiter.api.Test;

class CertificateRequestTest {
    private static final TestUser ALICE = new TestConsortium().user("Alice");
    private static final Certificate IDENTITY = ALICE.identity().certificate();
    private static final CertificateRequest FOR_KEM =
            CertificateRequest.createForKem(ALICE.kemKey().publicKey(), IDENTITY, ALICE.identityKey());

    @Test
    void a_signing_key_signs_its_own_request() {
        CertificateRequest request = CertificateRequest.create(Name.parse("CN=Zoë"), ALICE.identityKey());

        request.requireSignedBy(IDENTITY.publicKey());

        assertThat(request.subject()).hasToString("CN=Zoë");
        assertThat(request.possessor()).isEmpty();
        assertRefused(
                BAD_SIGNATURE,
                "does not verify",
                () -> request.requireSignedBy(ALICE.issuer().key().publicKey()));
    }

    @Test
    void a_kem_request_names_the_identity_that_signed_it() {
        FOR_KEM.requireSignedBy(IDENTITY.publicKey());

        assertThat(FOR_KEM.publicKey()).isEqualTo(ALICE.kemKey().publicKey());
        assertThat(FOR_KEM.possessor())
                .contains(new CertificateRequest.Possessor(IDENTITY.issuer(), IDENTITY.serial()));
        assertRefused(BAD_SIGNATURE, "does not verify", () -> FOR_KEM.requireSignedBy(FOR_KEM.publicKey()));
    }

    @Test
    void the_answer_to_a_challenge_needs_the_key_serves_one_request_and_is_not_the_secret() {
        Encapsulation challenge = FOR_KEM.publicKey().encapsulate();
        byte[] ciphertext = challenge.ciphertext();
        CertificateRequest another =
                CertificateRequest.createForKem(FOR_KEM.publicKey(), IDENTITY, ALICE.identityKey());

        assertThat(FOR_KEM.challengeAnswer(ALICE.kemKey().decapsulate(ciphertext), ciphertext))
                .isEqualTo(FOR_KEM.challengeAnswer(challenge.secret(), ciphertext))
                .isNotEqualTo(FOR_KEM.challengeAnswer(Secret.random(), ciphertext))
                .isNotEqualTo(another.challengeAnswer(challenge.secret(), ciphertext))
                .isNotEqualTo(challenge.secret().reveal());
    }

    @Property(seed = "13", tries = 2000)
    void damage_to_a_request_is_refused_or_changes_nothing_that_it_says(@ForAll long seed, @ForAll boolean pem) {
        byte[] damaged = Mutations.of(pem ? FOR_KEM.pem().getBytes(UTF_8) : FOR_KEM.der(), new Random(seed));

        Problems.refusal(() -> {
            CertificateRequest read = PkiFile.of(damaged).request();
            read.requireSignedBy(IDENTITY.publicKey());
            assertThat(read.subject()).isEqualTo(FOR_KEM.subject());
            assertThat(read.publicKey()).isEqualTo(FOR_KEM.publicKey());
            assertThat(read.possessor()).isEqualTo(FOR_KEM.possessor());
        });
    }

    @Test
    void a_kem_request_may_ask_only_for_names_that_its_signer_has() {
        GeneralName own = UserIds.name(IDENTITY.userId().orElseThrow());

        FOR_KEM.requireNamesOnly(IDENTITY);
        asking(IDENTITY.subject(), own).requireNamesOnly(IDENTITY);
        assertRefused(
                ProblemCode.POLICY_VIOLATION,
                "its signer is CN=Alice",
                () -> asking(Name.parse("CN=Bob"), own).requireNamesOnly(IDENTITY));
        assertRefused(
                ProblemCode.POLICY_VIOLATION,
                "an alternative name",
                () -> asking(
                                IDENTITY.subject(),
                                AltName.parse("email:bob@b.example").asn1())
                        .requireNamesOnly(IDENTITY));
    }

    private static CertificateRequest asking(Name subject, GeneralName name) {
        var wanted =
                new Extensions(new Extension(Extension.subjectAlternativeName, false, Der.of(new GeneralNames(name))));
        var attribute = new Attribute(PKCSObjectIdentifiers.pkcs_9_at_extensionRequest, new DERSet(wanted));
        return CertificateRequest.decode(Signatures.sign(
                new CertificationRequestInfo(subject.asn1(), FOR_KEM.publicKey().info(), new DERSet(attribute)),
                ALICE.identityKey()));
    }
}

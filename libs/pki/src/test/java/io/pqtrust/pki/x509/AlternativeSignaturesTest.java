package io.pqtrust.pki.x509;

import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Signer;
import java.io.ByteArrayInputStream;
import java.security.cert.CertPathValidator;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.operator.ContentVerifierProvider;
import org.bouncycastle.operator.jcajce.JcaContentVerifierProviderBuilder;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;
import org.junit.jupiter.api.Test;

class AlternativeSignaturesTest {
    private static final Algorithm PAIRED = Catalogue.named("Alt-ECDSA-P256-ML-DSA-65");
    private static final Name SUBJECT = Name.parse("CN=Alice");

    private final Instant start = Instant.now().minusSeconds(60);
    private final Instant end = start.plusSeconds(3600);
    private final PrivateKey rootKey = PrivateKey.generate(PAIRED);
    private final PrivateKey userKey = PrivateKey.generate(PAIRED);
    private final Certificate root = CertificateDraft.authority(
                    Name.parse("CN=Root"), rootKey.publicKey(), OptionalInt.empty(), start, end)
            .selfSign(rootKey);
    private final Certificate user = identity().sign(root, rootKey);

    @Test
    void a_certificate_carries_both_keys_and_verifies() {
        assertThat(user.publicKey()).isEqualTo(userKey.publicKey());
        assertThat(user.isSignedBy(rootKey.publicKey())).isTrue();
        assertThat(user.isSignedBy(userKey.publicKey())).isFalse();
    }

    @Test
    void the_jdks_validator_accepts_the_chain_as_a_classical_one() throws Exception {
        var factory = CertificateFactory.getInstance("X.509");
        var anchor = (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(root.der()));
        var leaf = (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(user.der()));
        var parameters = new PKIXParameters(Set.of(new TrustAnchor(anchor, null)));
        parameters.setRevocationEnabled(false);

        CertPathValidator.getInstance("PKIX").validate(factory.generateCertPath(List.of(leaf)), parameters);
        assertThat(leaf.getSigAlgName()).isEqualTo("SHA256withECDSA");
        assertThat(leaf.getPublicKey().getAlgorithm()).isEqualTo("EC");
    }

    @Test
    void bouncy_castles_own_checks_accept_the_alternative_signatures() throws Exception {
        assertThat(new X509CertificateHolder(user.der()).isAlternativeSignatureValid(alternativeOf(rootKey)))
                .isTrue();
        assertThat(new PKCS10CertificationRequest(
                                CertificateRequest.create(SUBJECT, userKey).der())
                        .isAltSignatureValid(alternativeOf(userKey)))
                .isTrue();
    }

    @Test
    void whoever_breaks_the_classical_key_alone_can_forge_nothing() {
        Signer ownAlternative = withAlternative(rootKey, userKey);
        for (Signer forger : List.of(rootKey.primary(), ownAlternative)) {
            assertThat(identity().sign(root, forger).isSignedBy(rootKey.publicKey()))
                    .isFalse();
            assertRefused(
                    ProblemCode.BAD_SIGNATURE,
                    "does not verify",
                    () -> CertificateRequest.createForKem(
                                    PrivateKey.generate(Catalogue.ML_KEM_768).publicKey(), root, forger)
                            .requireSignedBy(rootKey.publicKey()));
        }
    }

    @Test
    void a_request_proves_possession_of_both_keys() {
        CertificateRequest honest = CertificateRequest.create(SUBJECT, userKey);
        honest.requireSignedBy(honest.publicKey());
        assertThat(honest.publicKey()).isEqualTo(userKey.publicKey());

        CertificateRequest claimed = CertificateRequest.create(SUBJECT, withAlternative(userKey, rootKey));
        assertRefused(ProblemCode.BAD_SIGNATURE, "does not verify", () -> claimed.requireSignedBy(claimed.publicKey()));
    }

    @Test
    void a_kem_request_with_both_signatures_and_one_key_is_read() {
        CertificateRequest request = CertificateRequest.createForKem(
                PrivateKey.generate(Catalogue.ML_KEM_768).publicKey(), user, userKey);

        request.requireSignedBy(userKey.publicKey());
        request.requireNamesOnly(user);
        assertThat(request.allAltNames(Optional.empty())).isEmpty();
    }

    private CertificateDraft identity() {
        return CertificateDraft.identity(SUBJECT, userKey.publicKey(), UUID.randomUUID(), start, end);
    }

    /** Claims the owner's public key, but makes the alternative signature with another's. */
    private static Signer withAlternative(Signer owner, Signer other) {
        return new Signer() {
            @Override
            public PublicKey publicKey() {
                return owner.publicKey();
            }

            @Override
            public AlgorithmIdentifier signatureIdentifier() {
                return owner.signatureIdentifier();
            }

            @Override
            public byte[] sign(byte[] message) {
                return owner.sign(message);
            }

            @Override
            public Signer primary() {
                return owner.primary();
            }

            @Override
            public Optional<? extends Signer> alternative() {
                return other.alternative();
            }
        };
    }

    private static ContentVerifierProvider alternativeOf(PrivateKey key) throws Exception {
        return new JcaContentVerifierProviderBuilder()
                .setProvider(new BouncyCastleProvider())
                .build(key.publicKey().alternative().orElseThrow().info());
    }
}

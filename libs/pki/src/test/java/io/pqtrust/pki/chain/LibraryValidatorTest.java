package io.pqtrust.pki.chain;

import static io.pqtrust.pki.Refusals.assertRefused;
import static io.pqtrust.pki.TestExtensions.confinedTo;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.CertificatePath;
import io.pqtrust.pki.x509.Name;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.Provider;
import java.security.cert.CertPathValidator;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.junit.jupiter.api.Test;

/** Why {@link CertificatePath} does not hand whole paths to Bouncy Castle's validator. Once these fail, it can. */
class LibraryValidatorTest {
    private static final Provider LIBRARY = new BouncyCastleProvider();
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final Instant END = START.plusSeconds(86_400);
    private static final PrivateKey KEY = PrivateKey.generate(Catalogue.ML_DSA_65);

    @Test
    void it_accepts_what_only_the_classical_half_of_a_hybrid_ca_signed() throws Exception {
        PrivateKey hybrid = PrivateKey.generate(Catalogue.named("Alt-ECDSA-P256-ML-DSA-65"));
        Certificate root = authority("CN=Root", hybrid).selfSign(hybrid);
        List<Certificate> path = List.of(leaf().sign(root, hybrid.primary()), root);

        validate(path);
        assertRefused(ProblemCode.BAD_SIGNATURE, "does not verify", () -> CertificatePath.verify(path));
    }

    @Test
    void it_accepts_a_wildcard_that_covers_an_excluded_host() throws Exception {
        Certificate root = authority("CN=Root", KEY).selfSign(KEY);
        Certificate issuer = confinedTo(authority("CN=Issuer", KEY), "bank.example", "secret.bank.example")
                .sign(root, KEY);
        List<Certificate> path = List.of(
                leaf().naming(List.of(AltName.parse("DNS:*.bank.example"))).sign(issuer, KEY), issuer, root);

        validate(path);
        assertRefused(ProblemCode.INVALID_CHAIN, "covers the excluded", () -> CertificatePath.verify(path));
    }

    @Test
    void it_cannot_read_a_mayo_key_as_open_quantum_safe_writes_it() {
        PrivateKey mayo = PrivateKey.generate(Catalogue.named("MAYO-1"));
        Certificate root = authority("CN=Root", mayo).selfSign(mayo);
        List<Certificate> path = List.of(leaf().sign(root, mayo), root);

        CertificatePath.verify(path);
        assertThatThrownBy(() -> validate(path))
                .isInstanceOfAny(GeneralSecurityException.class, IllegalStateException.class);
    }

    private static CertificateDraft authority(String name, PrivateKey key) {
        return CertificateDraft.authority(Name.parse(name), key.publicKey(), OptionalInt.empty(), START, END);
    }

    private static CertificateDraft leaf() {
        return CertificateDraft.signing(Name.parse("CN=Leaf"), KEY.publicKey(), START, END);
    }

    private static void validate(List<Certificate> leafFirst) throws GeneralSecurityException {
        var factory = CertificateFactory.getInstance("X.509", LIBRARY);
        List<X509Certificate> path = new ArrayList<>();
        for (Certificate link : leafFirst) {
            path.add((X509Certificate) factory.generateCertificate(new ByteArrayInputStream(link.der())));
        }
        var parameters = new PKIXParameters(Set.of(new TrustAnchor(path.remove(path.size() - 1), null)));
        parameters.setRevocationEnabled(false);
        parameters.setDate(Date.from(START));
        CertPathValidator.getInstance("PKIX", LIBRARY).validate(factory.generateCertPath(path), parameters);
    }
}

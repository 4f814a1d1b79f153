package io.pqtrust.pki.receipt;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.Name;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralSubtree;
import org.bouncycastle.asn1.x509.NameConstraints;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReceiptKeyTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final PrivateKey ROOT_KEY = PrivateKey.generate(Catalogue.ML_DSA_65);
    private static final PrivateKey ISSUER_KEY = PrivateKey.generate(Catalogue.ML_DSA_65);
    private static final PrivateKey KEY = PrivateKey.generate(Catalogue.ML_DSA_65);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            O=Bank,OU=PKI,CN=CA                  | issuer | O=Bank          |               | O=Bank,OU=PKI,
            O=Bank,OU=PKI,CN=CA                  | issuer | O=Bank,OU=Staff |               | O=Bank,OU=Staff,
            O=Bank,OU=PKI,CN=CA                  | issuer | O=Bank          | O=Bank,OU=PKI | O=Bank,
            O=Bank,OU=PKI,CN=CA                  | issuer |                 | O=Bank,OU=PKI | ''
            O=Bank,CN=CA                         | root   | O=Bank,CN=CA    |               | O=Bank,CN=CA,
            emailAddress=ca@pki.example,CN=CA    | issuer | staff.example   |               | ''
            """)
    void its_name_lies_within_the_name_constraints_of_its_chain(
            String issuerName, String confined, String permitted, String excluded, String prefix) {
        var constraints = new NameConstraints(subtree(permitted), subtree(excluded));
        CertificateDraft rootDraft = authority("CN=Root", ROOT_KEY);
        CertificateDraft issuerDraft = authority(issuerName, ISSUER_KEY);
        (confined.equals("root") ? rootDraft : issuerDraft).with(Extension.nameConstraints, true, constraints);
        Certificate root = rootDraft.selfSign(ROOT_KEY);
        Certificate issuer = issuerDraft.sign(root, ROOT_KEY);
        List<Certificate> issuers = List.of(issuer, root);

        Certificate key =
                ReceiptKey.draft(issuers, KEY.publicKey()).conforming(issuers).sign(issuer, ISSUER_KEY);

        assertThat(key.subject()).isEqualTo(Name.parse(prefix + "CN=Receipt key of " + issuer.serialText()));
        ReceiptKey.require(key, issuers, Trust.ofRoots(List.of(root)));
    }

    private static CertificateDraft authority(String name, PrivateKey key) {
        return CertificateDraft.authority(
                Name.parse(name), key.publicKey(), OptionalInt.empty(), START, START.plusSeconds(3600));
    }

    /** A directory, or else a mail domain. */
    private static GeneralSubtree[] subtree(String base) {
        if (base == null) {
            return null;
        }
        return new GeneralSubtree[] {
            new GeneralSubtree(
                    base.contains("=")
                            ? new GeneralName(
                                    X500Name.getInstance(Name.parse(base).der()))
                            : new GeneralName(GeneralName.rfc822Name, base))
        };
    }
}

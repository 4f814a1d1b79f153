package io.pqtrust.lab.peers;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.PrivateKeyFile;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalInt;
import java.util.function.Function;

/** A throwaway P-256 root and issuing CA, as files that each peer is given. */
record ClassicalAuthority(Path dir, Certificate root, Certificate issuer) {
    private static final Algorithm P256 = Catalogue.named("ECDSA-P256");

    static ClassicalAuthority create(Path dir) {
        Instant from = Instant.now().minus(Duration.ofHours(1));
        Instant until = from.plus(Duration.ofDays(30));
        PrivateKey rootKey = PrivateKey.generate(P256);
        PrivateKey issuerKey = PrivateKey.generate(P256);
        Certificate root = CertificateDraft.authority(
                        Name.parse("CN=Lab Root"), rootKey.publicKey(), OptionalInt.of(1), from, until)
                .selfSign(rootKey);
        Certificate issuer = CertificateDraft.authority(
                        Name.parse("CN=Lab Issuer"), issuerKey.publicKey(), OptionalInt.of(0), from, until)
                .sign(root, rootKey);
        var authority = new ClassicalAuthority(dir, root, issuer);
        PrivateFiles.write(authority.rootFile(), root.pem());
        PrivateFiles.write(authority.issuerFile(), issuer.pem());
        PrivateFiles.write(authority.keyFile(), PrivateKeyFile.unencrypted(issuerKey));
        return authority;
    }

    Path rootFile() {
        return dir.resolve("root.pem");
    }

    Path issuerFile() {
        return dir.resolve("issuer.pem");
    }

    Path keyFile() {
        return dir.resolve("issuer-key.pem");
    }

    /** @param encoding makes the HTTP request from the CSR's PEM */
    PreparedRequest order(String commonName, Function<String, byte[]> encoding) {
        PrivateKey key = PrivateKey.generate(P256);
        String csr =
                CertificateRequest.create(Name.parse("CN=" + commonName), key).pem();
        return new PreparedRequest(commonName, key.publicKey(), encoding.apply(csr));
    }
}

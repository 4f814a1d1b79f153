package io.pqtrust.tls;

import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.PrivateKeyFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;

/** A root and an issuing CA that write TLS certificates to files. */
public final class TestCa {
    private final Instant start = Instant.now().minus(Duration.ofDays(2));
    private final Instant expiry = start.plus(Duration.ofDays(30));

    private final Path dir;
    private final PrivateKey key;
    private final Certificate root;
    private final Certificate issuer;

    public TestCa(Path dir, String algorithm) {
        this(dir, algorithm, algorithm);
    }

    public TestCa(Path dir, String rootAlgorithm, String algorithm) {
        this.dir = dir;
        PrivateKey rootKey = generate(rootAlgorithm);
        key = generate(algorithm);
        root = authority(rootKey).selfSign(rootKey);
        issuer = authority(key).sign(root, rootKey);
    }

    public Path root() {
        return write(root.pem());
    }

    /** For {@code localhost} and 127.0.0.1. */
    public TlsIdentity server(String algorithm) {
        return issue(algorithm, KeyPurposeId.id_kp_serverAuth, expiry);
    }

    public TlsIdentity client(String algorithm) {
        return issue(algorithm, KeyPurposeId.id_kp_clientAuth, expiry);
    }

    public TlsIdentity expiredServer(String algorithm) {
        return issue(algorithm, KeyPurposeId.id_kp_serverAuth, start.plusSeconds(1));
    }

    private TlsIdentity issue(String algorithm, KeyPurposeId purpose, Instant end) {
        PrivateKey own = generate(algorithm);
        Certificate leaf = CertificateDraft.identity(
                        Name.parse("CN=Test"), own.publicKey(), UUID.randomUUID(), start, end)
                .with(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purpose))
                .with(Extension.subjectAlternativeName, false, new GeneralNames(new GeneralName[] {
                    new GeneralName(GeneralName.dNSName, "localhost"),
                    new GeneralName(GeneralName.iPAddress, "127.0.0.1")
                }))
                .sign(issuer, key);
        return new TlsIdentity(
                write(root.pem() + leaf.pem() + issuer.pem()), write(PrivateKeyFile.unencrypted(own)), Optional::empty);
    }

    private static PrivateKey generate(String algorithm) {
        return PrivateKey.generate(Catalogue.named(algorithm));
    }

    private CertificateDraft authority(PrivateKey key) {
        return CertificateDraft.authority(
                Name.parse("CN=" + UUID.randomUUID()), key.publicKey(), OptionalInt.empty(), start, expiry);
    }

    private Path write(String content) {
        try {
            return Files.writeString(Files.createTempFile(dir, "tls", ".pem"), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

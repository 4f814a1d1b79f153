package io.pqtrust.tls;

import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.file.PasswordSource;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.openssl.PEMException;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/**
 * The files with which one end proves who it is.
 *
 * @param certificate its certificate and the issuers above it, in any order
 * @param key its private key, which may be in the same file
 */
public record TlsIdentity(Path certificate, Path key, PasswordSource password) {
    private static final Pattern SIGNS_HANDSHAKES = Pattern.compile("ML-DSA-\\d\\d|EC|ECDSA|RSA|Ed25519|Ed448");

    /** Checks the files against each other, since a handshake would only say that it failed. */
    void addTo(KeyStore store, char[] storePassword, boolean client, PostQuantum level, Instant now)
            throws GeneralSecurityException {
        List<Certificate> chain = TlsFile.read(certificate, password, PkiFile::chain);
        Certificate leaf = chain.get(0);
        PrivateKey own = TlsFile.read(key, password, PkiFile::privateKey).primary();
        if (!own.publicKey().equals(leaf.publicKey().primary())) {
            throw new TlsFileException(key, "does not hold the key of the certificate in " + certificate, null);
        }
        if (now.isAfter(leaf.notAfter())) {
            throw new TlsFileException(certificate, "holds a certificate that expired at " + leaf.notAfter(), null);
        }
        java.security.PrivateKey converted = convert(own)
                .orElseThrow(() -> new TlsFileException(
                        certificate,
                        "is for " + own.algorithm() + ", but TLS takes ML-DSA, ECDSA, EdDSA or RSA",
                        null));
        if (level == PostQuantum.REQUIRED && !converted.getAlgorithm().startsWith("ML-DSA")) {
            throw new TlsFileException(
                    certificate,
                    "is for " + own.algorithm() + ", but post-quantum signatures are required; use ML-DSA",
                    null);
        }
        List<X509Certificate> sent = new ArrayList<>();
        for (Certificate link : chain) {
            // The peer has the root already, and a post-quantum one is several kilobytes.
            if (sent.isEmpty() || !link.isSelfSigned()) {
                sent.add(TlsFile.convert(link));
            }
        }
        List<String> purposes = sent.get(0).getExtendedKeyUsage();
        KeyPurposeId needed = client ? KeyPurposeId.id_kp_clientAuth : KeyPurposeId.id_kp_serverAuth;
        if (purposes != null
                && !purposes.contains(needed.getId())
                && !purposes.contains(KeyPurposeId.anyExtendedKeyUsage.getId())) {
            throw new TlsFileException(
                    certificate, "holds a certificate that is not for a TLS " + (client ? "client" : "server"), null);
        }
        store.setKeyEntry(String.valueOf(store.size()), converted, storePassword, sent.toArray(X509Certificate[]::new));
    }

    private static Optional<java.security.PrivateKey> convert(PrivateKey key) {
        try {
            return Optional.of(new JcaPEMKeyConverter()
                            .setProvider(Providers.CRYPTO)
                            .getPrivateKey(
                                    PrivateKeyInfo.getInstance(key.encoded().reveal())))
                    .filter(converted ->
                            SIGNS_HANDSHAKES.matcher(converted.getAlgorithm()).matches());
        } catch (PEMException e) {
            return Optional.empty();
        }
    }
}

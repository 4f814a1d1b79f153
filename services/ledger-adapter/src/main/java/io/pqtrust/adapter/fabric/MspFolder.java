package io.pqtrust.adapter.fabric;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.Stream;
import org.hyperledger.fabric.client.identity.Identities;
import org.jspecify.annotations.Nullable;

/** The Fabric identity in an MSP folder. */
final class MspFolder {
    private final X509Certificate certificate;
    private final PrivateKey key;

    private MspFolder(X509Certificate certificate, PrivateKey key) {
        this.certificate = certificate;
        this.key = key;
    }

    /** @throws IllegalArgumentException saying what the folder lacks */
    static MspFolder read(Path dir) {
        try {
            Path file = files(dir, "signcerts").getFirst();
            X509Certificate certificate = Identities.readX509Certificate(Files.readString(file, ISO_8859_1));
            if (!certificate.getPublicKey().getAlgorithm().equals("EC")) {
                throw unusable(dir, "its certificate must hold an ECDSA key");
            }
            // Enrolling again leaves the earlier keys in the key store.
            for (Path candidate : files(dir, "keystore")) {
                PrivateKey key = keyOf(certificate, Files.readString(candidate, ISO_8859_1));
                if (key != null) {
                    return new MspFolder(certificate, key);
                }
            }
            throw unusable(dir, "keystore holds no unencrypted key that belongs to " + file.getFileName());
        } catch (CertificateException | UncheckedIOException e) {
            throw unusable(dir, "signcerts must hold a PEM certificate");
        } catch (IOException e) {
            throw unusable(dir, e.toString());
        }
    }

    X509Certificate certificate() {
        return certificate;
    }

    PrivateKey key() {
        return key;
    }

    private static @Nullable PrivateKey keyOf(X509Certificate certificate, String pem) {
        try {
            PrivateKey key = Identities.readPrivateKey(pem);
            Signature proof = Signature.getInstance("SHA256withECDSA");
            proof.initSign(key);
            byte[] signature = proof.sign();
            proof.initVerify(certificate.getPublicKey());
            return proof.verify(signature) ? key : null;
        } catch (GeneralSecurityException | UncheckedIOException notSuchAKey) {
            return null;
        }
    }

    private static List<Path> files(Path dir, String folder) throws IOException {
        if (Files.isDirectory(dir.resolve(folder))) {
            try (Stream<Path> entries = Files.list(dir.resolve(folder))) {
                List<Path> files = entries.filter(Files::isRegularFile)
                        .filter(file -> !file.getFileName().toString().startsWith("."))
                        .sorted()
                        .toList();
                if (!files.isEmpty()) {
                    return files;
                }
            }
        }
        throw unusable(dir, "it has no file in " + folder + "; name a user's msp folder, not the organisation's");
    }

    private static IllegalArgumentException unusable(Path dir, String why) {
        return new IllegalArgumentException("cannot use " + dir + " (" + FabricSettings.MSP_DIR + "): " + why);
    }
}

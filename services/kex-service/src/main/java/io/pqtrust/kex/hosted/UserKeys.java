package io.pqtrust.kex.hosted;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.PairedKeys;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.PkiFile;
import io.pqtrust.pki.x509.PrivateKeyFile;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The private keys of one deposit. */
record UserKeys(PrivateKey identity, List<PrivateKey> kems) {
    private static final int MAX_KEM_KEYS = 16;

    /** Reads a user's two files, and accepts them only if they hold the keys of both current certificates. */
    static UserKeys read(PkiFile identityFile, PkiFile kemFile, Certificate identity, Certificate kem) {
        List<PrivateKey> halves = keys("identityKey", identityFile);
        PrivateKey signing = Optional.of(halves)
                .flatMap(found -> found.size() == 2
                        ? PairedKeys.join(found.get(0), found.get(1))
                        : found.stream().findFirst())
                .filter(key -> key.publicKey().equals(identity.publicKey()))
                .orElseThrow(() -> mismatch("identityKey", identity));
        var keys = new UserKeys(signing, keys("kemKey", kemFile));
        if (keys.kems.size() > MAX_KEM_KEYS) {
            throw new ProblemException(ProblemCode.TOO_LARGE, "kemKey may hold " + MAX_KEM_KEYS + " keys");
        }
        if (keys.kemFor(kem).isEmpty()) {
            throw mismatch("kemKey", kem);
        }
        return keys;
    }

    static UserKeys decode(Secret stored) {
        List<PrivateKey> keys = PkiFile.of(stored.reveal()).privateKeys();
        return new UserKeys(keys.getFirst(), keys.subList(1, keys.size()));
    }

    /** PKCS#8 PEM, the identity key first. */
    Secret encoded() {
        return Secret.of(Stream.concat(Stream.of(identity), kems.stream())
                .map(PrivateKeyFile::unencrypted)
                .collect(Collectors.joining())
                .getBytes(US_ASCII));
    }

    Optional<PrivateKey> kemFor(Certificate certificate) {
        return kems.stream()
                .filter(key -> key.publicKey().equals(certificate.publicKey()))
                .findFirst();
    }

    private static List<PrivateKey> keys(String field, PkiFile file) {
        try {
            return file.privateKeys();
        } catch (ProblemException e) {
            throw new ProblemException(e.code(), field + ": " + e.detail(), e);
        }
    }

    private static ProblemException mismatch(String field, Certificate certificate) {
        return new ProblemException(ProblemCode.CHALLENGE_FAILED, field + " is not the key of " + certificate);
    }
}

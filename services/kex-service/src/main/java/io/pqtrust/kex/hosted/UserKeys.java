package io.pqtrust.kex.hosted;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.PairedKeys;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.file.FileKind;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.PrivateKeyFile;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The private keys of one deposit. */
record UserKeys(PrivateKey identity, List<PrivateKey> kems) {
    /** The halves of a paired key. */
    private static final int MAX_IDENTITY_KEYS = 2;

    private static final int MAX_KEM_KEYS = 16;

    /** Reads a user's two files, and accepts them only if they hold the keys of both current certificates. */
    static UserKeys read(PkiFile identityFile, PkiFile kemFile, Certificate identity, Certificate kem) {
        requireAtMost(MAX_IDENTITY_KEYS, "identityKey", identityFile);
        requireAtMost(MAX_KEM_KEYS, "kemKey", kemFile);
        List<PrivateKey> halves = inField("identityKey", identityFile::privateKeys);
        PrivateKey signing = Optional.of(halves)
                .flatMap(found -> found.size() == 2
                        ? PairedKeys.join(found.get(0), found.get(1))
                        : found.stream().findFirst())
                .filter(key -> key.publicKey().equals(identity.publicKey()))
                .orElseThrow(() -> mismatch("identityKey", identity));
        var keys = new UserKeys(signing, inField("kemKey", kemFile::privateKeys));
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

    /** Whether these are the keys of this KEM certificate and of the identity that it is bound to. */
    boolean holdsKeysOf(Chain kem) {
        return kemFor(kem.certificate()).isPresent()
                && kem.requireKem().certificate().publicKey().equals(identity.publicKey());
    }

    Optional<PrivateKey> kemFor(Certificate certificate) {
        return kems.stream()
                .filter(key -> key.publicKey().equals(certificate.publicKey()))
                .findFirst();
    }

    /** Decoding a private key derives its public key, which is costly, so an anonymous caller may send only a few. */
    private static void requireAtMost(int limit, String field, PkiFile file) {
        if (inField(field, () -> file.count(FileKind.PRIVATE_KEY)) > limit) {
            throw new ProblemException(ProblemCode.TOO_LARGE, field + " may hold " + limit + " keys");
        }
    }

    private static <T> T inField(String field, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (ProblemException e) {
            throw new ProblemException(e.problemCode(), field + ": " + e.detail(), e);
        }
    }

    private static ProblemException mismatch(String field, Certificate certificate) {
        return new ProblemException(ProblemCode.CHALLENGE_FAILED, field + " is not the key of " + certificate);
    }
}

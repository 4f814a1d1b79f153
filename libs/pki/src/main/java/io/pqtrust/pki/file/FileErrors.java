package io.pqtrust.pki.file;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Asn1Limits;
import java.util.concurrent.Callable;
import org.bouncycastle.asn1.pkcs.PBES2Parameters;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.operator.DefaultAlgorithmNameFinder;

/** The refusals of a file. None quotes the file's content, which may be a private key. */
final class FileErrors {
    private FileErrors() {}

    static ProblemException malformed(String noun, String fault) {
        return new ProblemException(ProblemCode.MALFORMED_FILE, "the " + noun + " " + fault);
    }

    static void requireWithin(Asn1Limits limits, byte[] encoding, int offset, String noun) {
        limits.breachAt(encoding, offset).ifPresent(breach -> {
            throw malformed(noun, breach);
        });
    }

    static ProblemException wrongPassword() {
        return new ProblemException(ProblemCode.WRONG_PASSWORD, "the password is wrong, or the file is damaged");
    }

    /** Of PBES2, it names the cipher. */
    static ProblemException unsupportedProtection(AlgorithmIdentifier scheme) {
        return unsupportedProtection(new DefaultAlgorithmNameFinder()
                .getAlgorithmName(
                        scheme.getAlgorithm().equals(PKCSObjectIdentifiers.id_PBES2)
                                ? PBES2Parameters.getInstance(scheme.getParameters())
                                        .getEncryptionScheme()
                                        .getAlgorithm()
                                : scheme.getAlgorithm()));
    }

    static ProblemException unsupportedProtection(String scheme) {
        return new ProblemException(
                ProblemCode.UNSUPPORTED_ALGORITHM,
                "the file is protected with " + scheme + ", which is not supported; export it again with AES-256-CBC");
    }

    /**
     * Bouncy Castle reports a malformed structure by almost any exception. It is dropped, since it might quote a key.
     */
    @SuppressWarnings("UnusedException")
    static <T> T reading(String noun, Callable<T> reader) {
        try {
            return reader.call();
        } catch (ProblemException e) {
            throw e;
        } catch (Exception e) {
            throw malformed(noun, "is not well-formed");
        }
    }
}

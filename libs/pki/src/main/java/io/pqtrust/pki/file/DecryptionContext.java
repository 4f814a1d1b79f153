package io.pqtrust.pki.file;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Asn1Limits;
import org.jspecify.annotations.Nullable;

/** One file's password, asked for at most once, and the limits on decrypting it. */
final class DecryptionContext {

    private final PasswordSource source;
    private final Asn1Limits limits = new Asn1Limits();
    private final WorkLimit work;
    private char @Nullable [] password;
    private boolean asked;

    DecryptionContext(PasswordSource source) {
        this.source = source;
        this.work = new WorkLimit(source);
    }

    static ProblemException passwordNeeded(String description) {
        return new ProblemException(
                ProblemCode.PASSWORD_NEEDED, "this is " + description + ", which cannot be read without its password");
    }

    char[] password(String description) {
        if (!asked) {
            asked = true;
            password = source.password().map(char[]::clone).orElse(null);
        }
        if (password == null) {
            throw passwordNeeded(description);
        }
        return password;
    }

    /** Refuses decrypted ASN.1 that breaks a limit. What a wrong password gives is left for the parser to refuse. */
    void requireWithinLimits(byte[] plaintext) {
        if (StructureDetector.declaredLength(plaintext) == plaintext.length
                || (StructureDetector.startsLikeDer(plaintext) && plaintext[1] == (byte) 0x80)) {
            FileErrors.requireWithin(limits, plaintext, 0, "encrypted content");
        }
    }

    WorkLimit work() {
        return work;
    }
}

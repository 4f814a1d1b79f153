package io.pqtrust.pki.file;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Asn1Limits;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** One file's password, and the hashing that the file may still demand. Its author chooses the work factors. */
final class DecryptionContext {

    private final PasswordSource source;
    private final Asn1Limits limits = new Asn1Limits();
    private @Nullable Password password;
    private boolean asked;
    private long spent;

    DecryptionContext(PasswordSource source) {
        this.source = source;
    }

    static ProblemException passwordNeeded(String description) {
        return new ProblemException(
                ProblemCode.PASSWORD_NEEDED, "this is " + description + ", which cannot be read without its password");
    }

    Password password(String description) {
        if (!asked) {
            asked = true;
            password = source.password().map(Password::of).orElse(null);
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

    int maxMebibytes() {
        return source.maxMebibytes();
    }

    /** Returns the rounds, if the file may have that many more. */
    int spend(BigInteger rounds) {
        if (rounds.signum() <= 0) {
            throw FileErrors.malformed("file", "has a work factor that is not positive");
        }
        if (rounds.compareTo(BigInteger.valueOf(source.maxRounds() - spent)) > 0) {
            throw new ProblemException(
                    ProblemCode.TOO_LARGE,
                    "the file demands more than " + source.maxRounds()
                            + " rounds of password hashing; export it again with fewer");
        }
        spent += rounds.longValue();
        return rounds.intValue();
    }
}

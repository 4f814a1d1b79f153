package io.pqtrust.pki.file;

import java.util.Optional;

/** Gives a file's password. It is asked at most once, and only if what is wanted from the file is encrypted. */
@FunctionalInterface
public interface PasswordSource {
    /** Empty if there is no password to be had. */
    Optional<char[]> password();

    /** How many rounds of password hashing the file may demand in all. */
    default long maxRounds() {
        return 10_000_000;
    }

    /** How much memory its password hashing may take. */
    default int maxMebibytes() {
        return 256;
    }
}

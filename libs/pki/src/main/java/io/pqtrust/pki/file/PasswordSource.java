package io.pqtrust.pki.file;

import java.util.Optional;

/** Gives a file's password. It is asked at most once, and only if what is wanted from the file is encrypted. */
@FunctionalInterface
public interface PasswordSource {
    long MAX_ROUNDS = 10_000_000;

    /** For scrypt. With the file itself, that fits a heap of 256 MB. */
    int MAX_MEBIBYTES = 128;

    /** Empty if there is no password to be had. */
    Optional<char[]> password();

    /** How many rounds of password hashing the file may demand in all. */
    default long maxRounds() {
        return MAX_ROUNDS;
    }

    /** How much memory its password hashing may take. */
    default int maxMebibytes() {
        return MAX_MEBIBYTES;
    }
}

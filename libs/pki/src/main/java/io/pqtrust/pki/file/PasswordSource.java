package io.pqtrust.pki.file;

import java.util.Optional;

/** Gives a file's password. It is asked at most once, and only if what is wanted from the file is encrypted. */
@FunctionalInterface
public interface PasswordSource {
    /** Empty if there is no password to be had. */
    Optional<char[]> password();
}

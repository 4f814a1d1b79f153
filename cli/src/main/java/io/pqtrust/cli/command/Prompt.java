package io.pqtrust.cli.command;

import java.util.Optional;

/** Asks the person at the terminal for a password. */
public interface Prompt {
    /** Empty if there is no terminal to type at. */
    Optional<char[]> password(String question);

    /** Whether standard error is a terminal. */
    default boolean showsProgress() {
        return false;
    }
}

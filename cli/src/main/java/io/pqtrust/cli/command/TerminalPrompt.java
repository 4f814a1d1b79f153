package io.pqtrust.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.ProcessBuilder.Redirect;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads passwords from the terminal without showing them. */
public final class TerminalPrompt implements Prompt {
    @Override
    public Optional<char[]> password(String question) {
        Optional<Console> console = console();
        return console.isPresent()
                ? Optional.of(requireTyped(console.get().readPassword("%s", question)))
                : askOnStandardError(question);
    }

    @SuppressWarnings("SystemConsoleNull") // Java 25 again gives null where there is no terminal.
    private static Optional<Console> console() {
        return Optional.ofNullable(System.console()).filter(Console::isTerminal);
    }

    /** Java offers no console once standard output is captured, as in {@code TOKEN=$(pqtrust login alice)}. */
    private static Optional<char[]> askOnStandardError(String question) {
        Thread restore = new Thread(() -> stty("echo"));
        if (!stty("-echo")) {
            return Optional.empty();
        }
        Runtime.getRuntime().addShutdownHook(restore);
        try {
            System.err.print(question);
            String line = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
            System.err.println();
            return Optional.of(requireTyped(line == null ? null : line.toCharArray()));
        } catch (IOException e) {
            throw Failure.usage("cannot read the password: " + e.getMessage());
        } finally {
            stty("echo");
            Runtime.getRuntime().removeShutdownHook(restore);
        }
    }

    /** End of input is a way to back out, and must not pass for the choice of no password. */
    private static char[] requireTyped(char @Nullable [] password) {
        if (password == null) {
            throw Failure.usage("no password was typed");
        }
        return password;
    }

    /** False unless standard input is a terminal. */
    private static boolean stty(String setting) {
        return succeeds(new ProcessBuilder("stty", setting)
                .redirectInput(Redirect.INHERIT)
                .redirectError(Redirect.DISCARD));
    }

    /** Java can tell this only of standard input and output together. */
    @Override
    public boolean showsProgress() {
        return succeeds(new ProcessBuilder("test", "-t", "2").redirectError(Redirect.INHERIT));
    }

    private static boolean succeeds(ProcessBuilder command) {
        try {
            return command.redirectOutput(Redirect.DISCARD).start().waitFor() == 0;
        } catch (IOException e) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}

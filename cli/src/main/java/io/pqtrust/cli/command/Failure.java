package io.pqtrust.cli.command;

import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.client.AmbiguousNameException;
import io.pqtrust.client.NotAnchoredException;
import io.pqtrust.client.PqTrustException;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.SettingsException;
import io.pqtrust.client.UnreachableException;
import io.pqtrust.client.WalletException;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.pki.Problems;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Why a command ended without doing its job. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final String FAULT = "fault";

    private final Exit exit;
    private final String code;

    public Failure(Exit exit, String code, @Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
        this.exit = exit;
        this.code = code;
    }

    public static Failure usage(String message) {
        return new Failure(Exit.USAGE, "usage", message, null);
    }

    public static Failure of(RuntimeException e) {
        return switch (e) {
            case Failure failure -> failure;
            case PqTrustException sdk ->
                new Failure(
                        exitFor(sdk), sdk.code(), Hints.appendTo(sdk.code(), String.valueOf(sdk.getMessage())), sdk);
            case ProblemException input ->
                new Failure(
                        Exit.USAGE,
                        input.code().text(),
                        Hints.appendTo(input.code().text(), input.detail()),
                        input);
            case CryptoException key -> {
                String code = Problems.of(key).code().text();
                yield new Failure(Exit.REFUSED, code, Hints.appendTo(code, String.valueOf(key.getMessage())), key);
            }
            default -> new Failure(Exit.REFUSED, FAULT, "this is a fault in pqtrust; please report it: " + e, e);
        };
    }

    private static Exit exitFor(PqTrustException e) {
        return switch (e) {
            case RefusedException _ -> Exit.REFUSED;
            case SettingsException _ -> Exit.USAGE;
            case UnreachableException _, NotAnchoredException _ -> Exit.UNREACHABLE;
            case WalletException wallet ->
                switch (wallet.reason()) {
                    case EXISTS, UNFINISHED, BUSY, WRONG_PASSWORD -> Exit.REFUSED;
                    case INVALID_NAME, NOT_FOUND, PASSWORD_NEEDED, UNREADABLE, UNWRITABLE -> Exit.USAGE;
                };
        };
    }

    /** The same failure, followed by what the user should know about the state that it leaves. */
    public Failure noting(String note) {
        return new Failure(exit, code, getMessage() + "; " + note, getCause());
    }

    public Exit exit() {
        return exit;
    }

    public String code() {
        return code;
    }

    /** The record that may yet be anchored. */
    Optional<String> id() {
        return getCause() instanceof NotAnchoredException pending ? Optional.of(pending.id()) : Optional.empty();
    }

    /** The users whom an ambiguous name may mean. */
    Optional<List<Candidate>> candidates() {
        return getCause() instanceof AmbiguousNameException name ? Optional.of(name.candidates()) : Optional.empty();
    }

    /** The exception behind a failure that no user's input should cause. */
    Optional<Throwable> fault() {
        return Optional.ofNullable(getCause()).filter(_ -> code.equals(FAULT));
    }
}

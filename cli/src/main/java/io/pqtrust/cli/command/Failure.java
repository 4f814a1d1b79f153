package io.pqtrust.cli.command;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.client.AmbiguousNameException;
import io.pqtrust.client.NotAnchoredException;
import io.pqtrust.client.PqTrustException;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.SettingsException;
import io.pqtrust.client.UnreachableException;
import io.pqtrust.client.WalletException;
import java.nio.file.Path;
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

    public Failure(Exit exit, String code, String message) {
        this(exit, code, message, null);
    }

    /** For the SDK's refusal of a file's content. A file of the wrong kind is wrong usage. */
    public static Failure ofFile(Path file, RefusedException e) {
        Exit exit = e.is(ProblemCode.WRONG_KIND_OF_FILE) ? Exit.USAGE : Exit.REFUSED;
        return new Failure(exit, e.code(), file + ": " + e.getMessage(), e);
    }

    public static Failure usage(String message) {
        return new Failure(Exit.USAGE, "usage", message);
    }

    public static Failure of(RuntimeException e) {
        return switch (e) {
            case Failure failure -> failure;
            case ProblemException input -> hinted(Exit.USAGE, input.code(), input.detail(), e);
            case PqTrustException sdk -> hinted(exitFor(sdk), sdk.code(), sdk.getMessage(), e);
            default -> new Failure(Exit.REFUSED, FAULT, "this is a fault in pqtrust; please report it: " + e, e);
        };
    }

    private static Failure hinted(Exit exit, String code, @Nullable String detail, Throwable cause) {
        return new Failure(exit, code, Hints.appendTo(code, String.valueOf(detail)), cause);
    }

    private static Exit exitFor(PqTrustException e) {
        return switch (e) {
            case RefusedException _ -> Exit.REFUSED;
            case SettingsException _ -> Exit.USAGE;
            case UnreachableException _, NotAnchoredException _ -> Exit.UNREACHABLE;
            case WalletException wallet ->
                switch (wallet.reason()) {
                    case EXISTS, UNFINISHED, BUSY, COPIED, WRONG_PASSWORD -> Exit.REFUSED;
                    case NOT_FOUND, PASSWORD_NEEDED, UNREADABLE, UNWRITABLE -> Exit.USAGE;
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

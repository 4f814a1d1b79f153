package io.pqtrust.api;

import io.pqtrust.client.RefusedException;
import org.jspecify.annotations.Nullable;

/**
 * A refusal. Its message names the cause, holds no secret, and is shown to the caller as it is. Messages quote input and
 * end up in events, text columns and terminals, so each is made one printable line of bounded length.
 */
public class ProblemException extends RefusedException {
    private static final long serialVersionUID = 1L;
    private static final int MAX_CODE_POINTS = 2000;
    private static final String GAP = "...";

    private final ProblemCode problemCode;

    public ProblemException(ProblemCode code, String detail) {
        this(code, detail, null);
    }

    public ProblemException(ProblemCode code, String detail, @Nullable Throwable cause) {
        super(code.text(), shortened(Printable.of(detail), MAX_CODE_POINTS), cause);
        this.problemCode = code;
    }

    public ProblemCode problemCode() {
        return problemCode;
    }

    public String detail() {
        return String.valueOf(getMessage());
    }

    /** The detail for where there is less room. */
    public String detail(int maxCodePoints) {
        return shortened(detail(), maxCodePoints);
    }

    /** Cuts the middle, since the cause comes first and the way out last. */
    private static String shortened(String text, int most) {
        if (text.codePointCount(0, text.length()) <= most) {
            return text;
        }
        int kept = (most - GAP.length()) / 2;
        return text.substring(0, text.offsetByCodePoints(0, kept))
                + GAP
                + text.substring(text.offsetByCodePoints(text.length(), -kept));
    }
}

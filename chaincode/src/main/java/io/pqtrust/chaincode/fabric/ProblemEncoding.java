package io.pqtrust.chaincode.fabric;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.util.Optional;

/** Encodes a contract's refusal for Fabric, which passes on only a status and a line of text. */
public final class ProblemEncoding {
    /** The status of a refusal. A failure of the chaincode itself has 500. */
    public static final int STATUS = 400;

    private static final String SEPARATOR = ": ";

    private ProblemEncoding() {}

    static String text(ProblemException problem) {
        return problem.code() + SEPARATOR + problem.detail();
    }

    /** Empty if the text is no refusal of pqtrust's contracts. */
    public static Optional<ProblemException> parse(String text) {
        int end = text.indexOf(SEPARATOR);
        return end < 0
                ? Optional.empty()
                : ProblemCode.parse(text.substring(0, end))
                        .map(code -> new ProblemException(code, text.substring(end + SEPARATOR.length())));
    }

    /** What a contract throws when the peer has turned one of its requests down. */
    static RuntimeException byPeer(String complaint, RuntimeException cause) {
        return complaint.contains("access permission on privatedata")
                ? new ProblemException(
                        ProblemCode.NOT_A_PARTY, "this organisation is not a member of the private collection", cause)
                : new IllegalStateException("the peer answered: " + complaint, cause);
    }
}

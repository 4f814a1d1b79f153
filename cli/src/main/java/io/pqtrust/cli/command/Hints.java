package io.pqtrust.cli.command;

import static io.pqtrust.api.ProblemCode.ALREADY_EXISTS;
import static io.pqtrust.api.ProblemCode.INTERNAL;
import static io.pqtrust.api.ProblemCode.INVALID_NAME;
import static io.pqtrust.api.ProblemCode.MISSING_DEPENDENCY;
import static io.pqtrust.api.ProblemCode.POLICY_VIOLATION;
import static io.pqtrust.api.ProblemCode.UNAVAILABLE;
import static io.pqtrust.api.ProblemCode.UNSUPPORTED_ALGORITHM;
import static io.pqtrust.api.ProblemCode.UNTRUSTED;

import io.pqtrust.api.ProblemCode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Names the command that gets past a refusal. Services have other clients too, so their own messages name none. */
final class Hints {
    /** One problem code has many causes, so a phrase of the detail picks among them. Its groups fill in the command. */
    private record Hint(ProblemCode code, Pattern phrase, String command) {
        Hint(ProblemCode code, String phrase, String command) {
            this(code, Pattern.compile(phrase), command);
        }
    }

    private static final String DISALLOWS = " does not allow (classical|experimental) algorithms";

    private static final List<Hint> ALL = List.of(
            new Hint(POLICY_VIOLATION, "the trust list" + DISALLOWS, "trust change --allow-%s"),
            new Hint(POLICY_VIOLATION, "the issuer (\\S+)" + DISALLOWS, "issuer policy %s --allow-%s"),
            new Hint(POLICY_VIOLATION, "the new issuer (\\S+)" + DISALLOWS, "issuer create %s --allow-%s"),
            new Hint(POLICY_VIOLATION, "the rest of the policy" + DISALLOWS, "issuer policy NAME --allow-%s"),
            new Hint(POLICY_VIOLATION, "one of the issuer's certificate policies", "profile set NAME --policy OID"),
            new Hint(POLICY_VIOLATION, "add (\\w+) to a profile's kinds", "profile set NAME --san-kind %s"),
            new Hint(POLICY_VIOLATION, "gets no KEM certificate", "cert issue"),
            new Hint(POLICY_VIOLATION, "a KEM certificate needs proof", "enroll"),
            new Hint(POLICY_VIOLATION, "is replaced by a rollover", "issuer rollover"),
            new Hint(POLICY_VIOLATION, "the issuer (\\S+) has no key that waits", "issuer rollover %s --external"),
            new Hint(POLICY_VIOLATION, "revoking (\\S+) with all that it issued", "token revoke %s --keep-issued"),
            new Hint(ALREADY_EXISTS, "the issuer (\\S+) waits for its", "issuer rollover %s --replace-waiting"),
            new Hint(MISSING_DEPENDENCY, "the issuer (\\S+) waits for its", "issuer import %s FILE"),
            new Hint(UNSUPPORTED_ALGORITHM, "there is no algorithm|the algorithm \\S+ is not supported", "algorithms"),
            new Hint(UNTRUSTED, "add that root to the trust list", "trust change --add-root"),
            new Hint(UNAVAILABLE, "the CA is comparing its database", "recovery"),
            new Hint(INVALID_NAME, "give the alternative names beside the request", "cert issue --san NAME"),
            new Hint(INTERNAL, "is not stored as it was anchored", "audit"));

    private Hints() {}

    /** The detail, followed by a hint if there is one for it. */
    static String appendTo(String code, String detail) {
        for (Hint hint : ALL) {
            Matcher found = hint.phrase().matcher(detail);
            if (hint.code().text().equals(code) && found.find()) {
                Object[] groups = IntStream.rangeClosed(1, found.groupCount())
                        .mapToObj(found::group)
                        .toArray();
                return detail + "; see `pqtrust " + hint.command().formatted(groups) + "`";
            }
        }
        return detail;
    }
}

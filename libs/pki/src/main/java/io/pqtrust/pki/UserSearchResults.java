package io.pqtrust.pki;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.api.kex.v1.FindUsersResponse;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.NameQuery;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a search of the directory into one user, or into the reason why it cannot. */
public final class UserSearchResults {
    private UserSearchResults() {}

    /** The one user who has ever had the name, who must still have a valid certificate. */
    public static Candidate onlyCurrent(NameQuery name, FindUsersResponse found) {
        Candidate user = onlyEver(name, found);
        if (found.getUsersCount() == 0) {
            throw new ProblemException(
                    ProblemCode.UNKNOWN_USER,
                    "the user " + describe(user) + " has left, and has no valid certificate on the ledger");
        }
        return user;
    }

    /** The one user who has ever had the name, whether or not that user has left. */
    public static Candidate onlyEver(NameQuery name, FindUsersResponse found) {
        List<Candidate> all = all(found);
        if (found.getMore() || all.size() > 1) {
            String users = Stream.concat(
                            found.getUsersList().stream().map(UserSearchResults::describe),
                            found.getFormerUsersList().stream().map(user -> describe(user) + ", who has left"))
                    .collect(Collectors.joining("; "));
            throw new ProblemException(
                    ProblemCode.AMBIGUOUS,
                    name + " may mean more than one user, so give a serial or more of the subject: " + users
                            + (found.getMore() && found.getFormerUsersCount() == 0 ? "; and others" : ""));
        }
        if (all.isEmpty()) {
            throw new ProblemException(
                    ProblemCode.UNKNOWN_USER,
                    "no user named " + name + " has a valid certificate on the ledger; name another organisation's"
                            + " user in full, as in CN=Bob,O=Bank B");
        }
        return all.get(0);
    }

    /** Those who have a valid certificate, and then those who have left. */
    public static List<Candidate> all(FindUsersResponse found) {
        return Stream.concat(found.getUsersList().stream(), found.getFormerUsersList().stream())
                .toList();
    }

    /** Refuses to take a name for a user whose organisation it does not give. */
    public static void requireMeant(NameQuery name, Name subject) {
        if (!name.means(subject)) {
            throw new ProblemException(
                    ProblemCode.AMBIGUOUS,
                    name + " does not give the organisation of the user whom it fits; if you mean " + subject
                            + ", give that");
        }
    }

    public static CertificateQuery identityOf(Candidate user) {
        return CertificateQuery.of(user.getSerial(), user.getIssuerKeyHash());
    }

    private static String describe(Candidate user) {
        return user.getSubject() + " (" + user.getSerial() + ")";
    }
}

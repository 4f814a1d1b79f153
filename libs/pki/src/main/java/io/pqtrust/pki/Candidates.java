package io.pqtrust.pki;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.FindUsersResponse;
import io.pqtrust.pki.x509.NameQuery;
import io.pqtrust.pki.x509.Serial;
import java.util.stream.Collectors;

/** Turns a search of the directory into one user, or into the reason why it cannot. */
public final class Candidates {
    private Candidates() {}

    public static Serial only(NameQuery name, FindUsersResponse found) {
        if (found.getMore() || found.getUsersCount() > 1) {
            throw new ProblemException(
                    ProblemCode.AMBIGUOUS,
                    name + " may mean more than one user, so give a serial or more of the subject: "
                            + found.getUsersList().stream()
                                    .map(user -> user.getSubject() + " (" + user.getSerial() + ")")
                                    .collect(Collectors.joining("; ", "", found.getMore() ? "; and others" : "")));
        }
        if (found.getUsersCount() == 0) {
            throw new ProblemException(
                    ProblemCode.UNKNOWN_USER, "no user named " + name + " has a valid certificate on the ledger");
        }
        return Serial.parse(found.getUsers(0).getSerial());
    }
}

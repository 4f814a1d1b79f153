package io.pqtrust.ca.issuance;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;

/** A kind of certificate. Of a request, only the subject and the key are taken. */
public enum Profile {
    IDENTITY,
    KEM;

    static final Duration VALIDITY = Duration.ofDays(365);

    static Profile named(String name) {
        return Arrays.stream(values())
                .filter(profile -> profile.text().equals(name))
                .findFirst()
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNKNOWN_PROFILE,
                        "there is no profile \"" + name + "\"; the profiles are "
                                + Arrays.stream(values()).map(Profile::text).toList()));
    }

    String text() {
        return name().toLowerCase(Locale.ROOT);
    }
}

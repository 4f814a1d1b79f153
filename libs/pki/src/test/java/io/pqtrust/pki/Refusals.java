package io.pqtrust.pki;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Assertions on what a caller is told when it is refused. */
public final class Refusals {
    private Refusals() {}

    public static void assertRefused(ProblemCode code, String messagePart, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOfSatisfying(ProblemException.class, problem -> {
            assertThat(problem.problemCode()).as(problem.detail()).isEqualTo(code);
            assertThat(problem.detail()).contains(messagePart);
        });
    }
}

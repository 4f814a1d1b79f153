package io.pqtrust.lab.primitives;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.lab.algorithms.Implementations;
import io.pqtrust.lab.result.Subject;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("lab")
class JmhForkTest {
    private static final Subject SUBJECT =
            Implementations.preferred("ML-KEM-512").subject();

    @Test
    void a_fork_that_overruns_is_ended_and_the_next_can_run() {
        assertThat(JmhFork.millis(SUBJECT, Primitives.KEYGEN, Duration.ofHours(1), Duration.ofSeconds(2)))
                .isEmpty();
        assertThat(ProcessHandle.current().children()).isEmpty();

        assertThat(JmhFork.millis(SUBJECT, Primitives.KEYGEN, Duration.ZERO, Duration.ofMinutes(2))
                        .orElseThrow())
                .isPositive();
    }
}

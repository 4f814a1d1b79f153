package io.pqtrust.client.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.pqtrust.client.NotAnchoredException;
import io.pqtrust.client.UnreachableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnchorWaiterTest {
    private static AnchorWaiter waiter(Duration call, Duration anchor) {
        return new AnchorWaiter(new Settings.Timeouts(call, anchor));
    }

    @ParameterizedTest
    @CsvSource({"PT30S, PT2M, 10000", "PT5S, PT15S, 2500", "PT30S, PT1S, 1000"})
    void a_service_may_hold_a_call_only_within_both_deadlines(Duration call, Duration anchor, int millis) {
        assertThat(waiter(call, anchor).firstWaitMillis()).isEqualTo(millis);
    }

    @Test
    void every_call_asks_to_be_held_and_an_outage_does_not_end_the_wait() {
        List<Integer> waits = new ArrayList<>();

        String result = waiter(Duration.ofSeconds(4), Duration.ofDays(1)).until("7", "7 did not come", wait -> {
            waits.add(wait);
            if (waits.size() == 1) {
                throw new UnreachableException("restarting", null);
            }
            return Optional.of("anchored").filter(answer -> waits.size() == 3);
        });

        assertThat(result).isEqualTo("anchored");
        assertThat(waits).containsExactly(2000, 2000, 2000);
    }

    @Test
    void the_wait_ends_at_its_deadline() {
        assertThatExceptionOfType(NotAnchoredException.class)
                .isThrownBy(() -> waiter(Duration.ofSeconds(4), Duration.ofMillis(20))
                        .until("7", "7 did not come", wait -> Optional.empty()))
                .withMessageContaining("7 did not come");
    }
}

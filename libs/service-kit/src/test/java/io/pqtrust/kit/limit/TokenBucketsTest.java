package io.pqtrust.kit.limit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TokenBucketsTest {
    private Instant now = Instant.parse("2027-01-31T12:00:00Z");
    private final Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);
    private final TokenBuckets tenASecond = new TokenBuckets(10, Duration.ofSeconds(5), clock);

    @Test
    void a_party_spends_its_savings_at_once_and_then_goes_at_its_rate() {
        assertThat(taken("alice")).isEqualTo(50);
        assertThat(tenASecond.take("alice")).isEqualTo(Duration.ofMillis(100));
        assertThat(taken("bob")).isEqualTo(50);

        now = now.plusSeconds(2);
        assertThat(taken("alice")).isEqualTo(20);
        now = now.plusSeconds(3600);
        assertThat(taken("alice")).isEqualTo(50);
    }

    @Test
    void a_charge_leaves_a_debt_of_at_most_a_minute() {
        tenASecond.charge("alice", 50);
        assertThat(tenASecond.debt("alice")).isZero();
        tenASecond.charge("alice", 30);
        assertThat(tenASecond.debt("alice")).isEqualTo(Duration.ofSeconds(3));
        tenASecond.charge("alice", 1_000_000);
        assertThat(tenASecond.debt("alice")).isEqualTo(Duration.ofMinutes(1));

        now = now.plusSeconds(60);
        assertThat(tenASecond.debt("alice")).isZero();
    }

    @Test
    void a_clock_that_is_set_back_costs_nobody_anything() {
        tenASecond.take("alice");
        now = now.minus(Duration.ofDays(1));

        assertThat(taken("alice")).isEqualTo(49);
        now = now.plusSeconds(2);
        assertThat(taken("alice")).isEqualTo(20);
    }

    @Test
    void a_crowd_takes_bounded_memory_and_does_not_free_a_party_that_keeps_calling() {
        taken("flooder");

        for (int stranger = 0; stranger < 2 * TokenBuckets.MAX_PARTIES; stranger++) {
            tenASecond.take("stranger " + stranger);
            assertThat(tenASecond.take("flooder")).isPositive();
        }

        assertThat(tenASecond.parties()).isEqualTo(TokenBuckets.MAX_PARTIES);
    }

    private long taken(String party) {
        return IntStream.range(0, 1000)
                .filter(_ -> tenASecond.take(party).isZero())
                .count();
    }
}

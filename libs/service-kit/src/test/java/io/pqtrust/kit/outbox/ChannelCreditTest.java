package io.pqtrust.kit.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.kit.outbox.OutboxStore.Room;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChannelCreditTest {
    @Test
    void large_records_take_credit_up_to_eight_megabytes_and_no_small_one_passes_the_first_that_gets_none() {
        var credit = new ChannelCredit();
        credit.renew(() -> new Room(2_000, false));

        assertThat(IntStream.range(0, 26).filter(_ -> credit.take(320_000))).hasSize(25);
        assertThat(credit.take(1)).isFalse();
    }

    @Test
    void only_a_batch_of_several_rows_delays_the_next_once_it_is_answered() {
        assertThat(List.of(1, 2, 9, 100))
                .extracting(rows -> ChannelCredit.pause(rows).toMillis())
                .containsExactly(0L, 5L, 40L, 40L);
    }
}

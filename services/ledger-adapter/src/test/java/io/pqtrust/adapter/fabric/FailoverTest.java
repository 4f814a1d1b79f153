package io.pqtrust.adapter.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailoverTest {
    private final Peer first = new Peer("first", null, null, null);
    private final Peer second = new Peer("second", null, null, null);
    private final List<Peer> changes = new ArrayList<>();
    private final Failover failover = new Failover(List.of(first, second), changes::add);

    @Test
    void a_peer_that_answers_but_gets_no_blocks_is_left() {
        look(5, 6);
        assertThat(changes).isEmpty();

        look(5, 6);

        assertThat(changes).containsExactly(second);
    }

    @Test
    void a_peer_that_is_always_a_block_behind_is_kept() {
        for (long height = 5; height < 10; height++) {
            look(height, height + 1);
        }

        assertThat(failover.current()).isEqualTo(first);
    }

    private void look(long firstHeight, long secondHeight) {
        failover.leaveIfStalled(peer -> peer.equals(first) ? firstHeight : secondHeight);
    }
}

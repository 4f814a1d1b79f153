package io.pqtrust.kit.connections;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.kit.connections.EvictionPolicy.Wait;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class EvictionPolicyTest {
    @Test
    void the_address_that_holds_most_gives_up_its_oldest_before_anyone_else_gives_up_any() {
        List<Wait> waits = List.of(new Wait("alone", 1), new Wait("many", 9), new Wait("many", 5), new Wait("many", 7));

        assertThat(EvictionPolicy.choose(waits, Function.identity(), 32))
                .containsExactly(new Wait("many", 5), new Wait("many", 7));
    }

    @Test
    void among_equals_the_longest_wait_ends_first_and_the_smallest_port_frees_a_place() {
        List<Wait> waits = List.of(new Wait("a", 3), new Wait("b", 2), new Wait("c", 4));

        assertThat(EvictionPolicy.choose(waits, Function.identity(), 1)).containsExactly(new Wait("b", 2));
    }
}

package io.pqtrust.client.internal.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FactSorterTest {
    @Test
    void facts_meet_by_their_keys_however_few_fit_in_memory() {
        var random = new Random(6);
        List<Fact> facts = IntStream.range(0, 300)
                .mapToObj(
                        number -> new Fact("key " + random.nextInt(90), Fact.Side.LEAF, "s\n" + number, "c", "p", "f"))
                .toList();
        Set<Set<Fact>> expected = Set.copyOf(facts.stream()
                .collect(Collectors.groupingBy(Fact::key, Collectors.toSet()))
                .values());
        for (int capacity : List.of(7, 100, 1000)) {
            List<Set<Fact>> groups = new ArrayList<>();
            try (var sorter = new FactSorter(capacity)) {
                facts.forEach(sorter::add);
                sorter.forEachGroup(group -> groups.add(Set.copyOf(group)));
            }
            assertThat(groups).containsExactlyInAnyOrderElementsOf(expected);
        }
    }
}

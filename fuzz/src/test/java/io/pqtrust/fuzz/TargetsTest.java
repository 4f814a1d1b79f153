package io.pqtrust.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Name;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** That the targets reach what they are meant to, and would report a fault. */
class TargetsTest {
    static List<Target> targets() {
        return Targets.ALL;
    }

    @ParameterizedTest
    @MethodSource("targets")
    void each_seed_is_accepted_and_survives_being_cut_up(Target target) throws Exception {
        assertThat(target.seeds()).isNotEmpty();
        for (byte[] seed : target.seeds()) {
            target.reader().read(seed);
            assertThat(Edits.apply(Tree.of(seed), ByteBuffer.allocate(0))).isEqualTo(seed);
        }
    }

    @Test
    void an_edit_deep_inside_keeps_the_lengths_around_it_right() {
        Tree tree = Tree.of(Fields.of(Name.parse("CN=a").der()));
        tree.nodes().getLast().set(ByteString.copyFromUtf8("Bob"));

        byte[] edited = tree.encoded().toByteArray();

        assertThat(Name.decode(Fields.in(edited).get(0))).hasToString("CN=Bob");
    }

    @Test
    void edits_change_a_seed_and_leave_some_of_the_results_readable() {
        Target target = Targets.named("name");
        Tree seed = Tree.of(target.seeds().getFirst());

        List<ByteString> edited = IntStream.range(0, 200)
                .mapToObj(script -> ByteString.copyFrom(
                        Edits.apply(seed, ByteBuffer.allocate(4).putInt(0, script))))
                .distinct()
                .toList();

        assertThat(edited)
                .hasSizeGreaterThan(100)
                .filteredOn(input -> target.accepts(input.toByteArray()))
                .hasSizeGreaterThan(10);
    }

    @Test
    void only_a_documented_exception_passes_for_a_refusal() {
        assertThat(Target.of("refusing", List.of(), input -> Certificate.decode(input))
                        .accepts(new byte[0]))
                .isFalse();
        assertThatThrownBy(
                        () -> Target.of("faulty", List.of(), input -> List.of().getFirst())
                                .accepts(new byte[0]))
                .hasMessage("faulty threw what it does not document");
    }
}

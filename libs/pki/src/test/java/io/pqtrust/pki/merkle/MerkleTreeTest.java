package io.pqtrust.pki.merkle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.crypto.Sha256;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class MerkleTreeTest {
    @Test
    void every_root_and_path_up_to_40_leaves_is_that_of_the_recursive_definition() {
        for (int size = 1; size <= 40; size++) {
            List<byte[]> leaves = leaves(size);
            var tree = new MerkleTree(leaves);

            assertThat(tree.root()).isEqualTo(hash(leaves));
            for (int index = 0; index < size; index++) {
                assertThat(tree.path(index)).isEqualTo(path(index, leaves));
                assertThat(MerkleTree.includes(hash(leaves), leaves.get(index), index, size, tree.path(index)))
                        .isTrue();
            }
        }
    }

    @Property(seed = "15", tries = 200)
    void a_proof_holds_for_nothing_else(@ForAll @IntRange(min = 2, max = 200) int size, @ForAll long seed) {
        var random = new Random(seed);
        List<byte[]> leaves = leaves(size);
        var tree = new MerkleTree(leaves);
        int index = random.nextInt(size);
        int other = (index + random.nextInt(1, size)) % size;
        byte[] leaf = leaves.get(index);
        List<ByteString> path = tree.path(index);
        List<ByteString> altered = new ArrayList<>(path);
        altered.set(random.nextInt(path.size()), tree.root());

        assertThat(MerkleTree.includes(tree.root(), leaves.get(other), index, size, path))
                .isFalse();
        for (long wrong : new long[] {other, -1, size, Long.MAX_VALUE}) {
            assertThat(MerkleTree.includes(tree.root(), leaf, wrong, size, path))
                    .isFalse();
        }
        for (List<ByteString> wrong : List.of(altered, path.subList(1, path.size()), with(path, tree.root()))) {
            assertThat(MerkleTree.includes(tree.root(), leaf, index, size, wrong))
                    .isFalse();
        }
    }

    private static List<byte[]> leaves(int size) {
        return IntStream.range(0, size)
                .mapToObj(i -> ("leaf " + i).getBytes(UTF_8))
                .toList();
    }

    /** MTH of RFC 9162, section 2.1.1. */
    private static ByteString hash(List<byte[]> leaves) {
        if (leaves.size() == 1) {
            return ByteString.copyFrom(Sha256.of(new byte[] {0}, leaves.get(0)));
        }
        int split = Integer.highestOneBit(leaves.size() - 1);
        ByteString children = hash(leaves.subList(0, split)).concat(hash(leaves.subList(split, leaves.size())));
        return ByteString.copyFrom(Sha256.of(new byte[] {1}, children.toByteArray()));
    }

    /** PATH of section 2.1.3.1. */
    private static List<ByteString> path(int index, List<byte[]> leaves) {
        if (leaves.size() == 1) {
            return List.of();
        }
        int split = Integer.highestOneBit(leaves.size() - 1);
        List<byte[]> left = leaves.subList(0, split);
        List<byte[]> right = leaves.subList(split, leaves.size());
        return index < split ? with(path(index, left), hash(right)) : with(path(index - split, right), hash(left));
    }

    private static List<ByteString> with(List<ByteString> path, ByteString last) {
        return Stream.concat(path.stream(), Stream.of(last)).toList();
    }
}

package io.pqtrust.pki.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.record.v1.GapProof;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.x509.Serial;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class StatusTreeTest {
    @Property(seed = "16", tries = 50)
    void exactly_the_unlisted_certificates_can_be_proved_good(
            @ForAll @Size(max = 30) Set<@IntRange(max = 39) Integer> listed) {
        List<CertificateRef> revoked = listed.stream().map(StatusTreeTest::ref).toList();
        var tree = new StatusTree(revoked);

        for (int serial = 0; serial < 40; serial++) {
            Optional<GapProof> proof = tree.prove(ref(serial));
            assertThat(proof.isEmpty()).isEqualTo(listed.contains(serial));
            if (proof.isPresent()) {
                assertThat(StatusTree.provesGood(tree.root(), ref(serial), proof.get()))
                        .isTrue();
                assertThat(revoked).noneMatch(ref -> StatusTree.provesGood(tree.root(), ref, proof.get()));
            }
        }
    }

    @Test
    void the_root_depends_on_the_set_alone() {
        assertThat(new StatusTree(List.of(ref(1), ref(2))).root())
                .isEqualTo(new StatusTree(List.of(ref(2), ref(1), ref(2))).root())
                .isNotEqualTo(new StatusTree(List.of(ref(1))).root());
    }

    @Test
    void a_proof_from_before_a_revocation_does_not_hold_after_it() {
        GapProof old = new StatusTree(List.of(ref(1))).prove(ref(2)).orElseThrow();

        assertThat(StatusTree.provesGood(new StatusTree(List.of(ref(1), ref(2))).root(), ref(2), old))
                .isFalse();
    }

    private static CertificateRef ref(int serial) {
        return new CertificateRef(new Serial(BigInteger.valueOf(serial)), "ab".repeat(32));
    }
}

package io.pqtrust.pki.trust;

import static io.pqtrust.api.ProblemCode.ALREADY_EXISTS;
import static io.pqtrust.api.ProblemCode.BAD_SIGNATURE;
import static io.pqtrust.api.ProblemCode.MALFORMED_RECORD;
import static io.pqtrust.api.ProblemCode.MISSING_DEPENDENCY;
import static io.pqtrust.api.ProblemCode.WRONG_KIND_OF_FILE;
import static io.pqtrust.pki.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.Mutations;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.file.PkiFile;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ConsortiumTest {
    private final TestConsortium consortium = new TestConsortium();
    private final Consortium first = consortium.trustList();
    private final List<PrivateKey> governors = consortium.governanceKeys();

    @Test
    void a_file_gives_back_every_list_in_order() {
        consortium.adopt(consortium.nextList());
        byte[] file = consortium.trustListFile().getBytes(UTF_8);

        assertThat(TrustListFile.isTrustList(PkiFile.of(file))).isTrue();
        assertThat(TrustListFile.read(file))
                .extracting(Consortium::signed)
                .containsExactly(first.signed(), consortium.trustList().signed());
    }

    @Test
    void a_file_must_start_with_the_first_list() {
        byte[] root = consortium.root().certificate().pem().getBytes(UTF_8);
        byte[] second = TrustListFile.write(
                        consortium.adopt(consortium.nextList()).getTrustList())
                .getBytes(UTF_8);

        assertThat(TrustListFile.isTrustList(PkiFile.of(root))).isFalse();
        assertRefused(WRONG_KIND_OF_FILE, "not a trust list", () -> TrustListFile.read(root));
        assertRefused(MISSING_DEPENDENCY, "not its consortium's first", () -> TrustListFile.read(second));
    }

    @Test
    void replaced_governors_have_no_say_in_the_next_list() {
        PrivateKey heir = PrivateKey.generate(Catalogue.ML_DSA_44);
        consortium.adopt(consortium
                .nextList()
                .clearGovernanceKeys()
                .addGovernanceKeys(encoded(heir))
                .setThreshold(1));
        Consortium second = consortium.trustList();
        TrustList third = consortium.nextList().build();

        assertRefused(BAD_SIGNATURE, "has 0", () -> second.succeededBy(Consortium.sign(third, governors)));
        assertThat(second.succeededBy(Consortium.sign(third, List.of(heir))).sequence())
                .isEqualTo(3);
        assertRefused(ALREADY_EXISTS, "cannot replace", () -> second.succeededBy(first.signed()));
    }

    @Test
    void a_list_that_could_never_be_changed_or_that_anyone_could_change_is_refused() {
        ByteString one = encoded(governors.get(0));

        for (TrustList.Builder list : List.of(
                consortium.nextList().setThreshold(0),
                consortium.nextList().setThreshold(-1),
                consortium.nextList().setThreshold(4),
                consortium
                        .nextList()
                        .clearGovernanceKeys()
                        .addGovernanceKeys(one)
                        .addGovernanceKeys(one))) {
            assertRefused(
                    MALFORMED_RECORD, "threshold", () -> first.succeededBy(Consortium.sign(list.build(), governors)));
        }
    }

    @Property(seed = "20", tries = 500)
    void a_damaged_file_is_refused_or_holds_the_same_list(@ForAll long seed, @ForAll boolean inTheText) {
        var random = new Random(seed);
        byte[] file = inTheText
                ? Mutations.of(consortium.trustListFile().getBytes(UTF_8), random)
                : TrustListFile.write(Mutations.of(first.signed(), random)).getBytes(UTF_8);

        Problems.refusal(() -> assertThat(TrustListFile.read(file))
                .extracting(Consortium::list)
                .containsExactly(first.list()));
    }

    private static ByteString encoded(PrivateKey key) {
        return ByteString.copyFrom(key.publicKey().encoded());
    }
}

package io.pqtrust.chaincode;

import static io.pqtrust.api.confidential.v1.VaultAction.VAULT_ACTION_DELETE;
import static io.pqtrust.api.confidential.v1.VaultAction.VAULT_ACTION_PURGE;
import static io.pqtrust.api.confidential.v1.VaultAction.VAULT_ACTION_REPLACE;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.confidential.v1.VaultListing;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import java.time.Clock;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Histories that are too long for a real ledger's blocks. */
class VaultHistoriesTest {
    private enum Step {
        ROTATE,
        ROTATE_WITH_GARBAGE,
        REPLACE,
        PURGE
    }

    private final MemoryLedger ledger = new MemoryLedger(Clock.systemUTC());
    private final Channel channel = Channel.on(ledger, new TestConsortium());
    private final TestUser owner;

    VaultHistoriesTest() {
        channel.anchorAs(TestConsortium.ORG1, channel.consortium().founding());
        owner = channel.enrolled("Owner");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
    void wherever_an_owner_stops_the_record_opens_and_no_other_epoch_is_left(long seed) {
        List<Step> steps = new Random(seed)
                .ints(12, 0, Step.values().length)
                .mapToObj(at -> Step.values()[at])
                .toList();
        var record = new VaultRecordDriver(channel, owner);
        boolean opens = true;
        for (Step step : steps) {
            VaultRecord before = record.state();
            if (step == Step.REPLACE) {
                record.store(VAULT_ACTION_REPLACE, before.getCurrent().getNumber() + 1);
                opens = true;
            } else if (step == Step.PURGE && opens) {
                record.remove(owner, VAULT_ACTION_PURGE, before.getCurrent().getNumber());
            } else if (step != Step.PURGE && !before.hasPrevious()) {
                opens = step == Step.ROTATE;
                ByteString token = record.token();
                record.rotate(
                        owner, opens ? token : ByteString.copyFrom(new byte[9]).concat(token.substring(9)));
            }
            assertThat(record.open(owner, !opens)).isEqualTo(VaultRecordDriver.CONTENT);
            assertThat(privateKeys()).hasSize(record.state().hasPrevious() ? 2 : 1);
        }
        record.remove(owner, VAULT_ACTION_DELETE, 0);
        assertThat(privateKeys()).isEmpty();
    }

    @Test
    void the_thirty_third_layer_is_refused() {
        var record = new VaultRecordDriver(channel, owner);
        for (int epoch = 1; epoch <= 32; epoch++) {
            record.rotate(owner, record.token());
            record.remove(owner, VAULT_ACTION_PURGE, epoch);
        }

        assertThat(record.open(owner, false)).isEqualTo(VaultRecordDriver.CONTENT);
        assertRefused(ProblemCode.WRONG_EPOCH, "has 32 layers", () -> record.rotate(owner, record.token()));
    }

    @Test
    void a_list_comes_in_pages() {
        List<String> ids = Stream.generate(
                        () -> new VaultRecordDriver(channel, owner).cipher.id().toString())
                .limit(51)
                .sorted()
                .toList();

        VaultListing first = VaultRecordDriver.list(channel, owner, "");
        VaultListing last = VaultRecordDriver.list(channel, owner, first.getNextCursor());

        assertThat(first.getRecordsList()).extracting(VaultRecord::getId).isEqualTo(ids.subList(0, 50));
        assertThat(last.getRecordsList()).extracting(VaultRecord::getId).isEqualTo(ids.subList(50, 51));
        assertThat(last.hasNextCursor()).isFalse();
    }

    @Test
    void another_organisations_copy_of_a_user_id_is_neither_owner_nor_reader() {
        TestUser reader = channel.enrolled("Reader");
        var record = new VaultRecordDriver(channel, owner, reader);
        TestConsortium consortium = channel.consortium();
        TestAuthority other = consortium.newRoot("CN=Other Root");
        channel.anchor(
                consortium.adopt(consortium.nextList().addRoots(TestConsortium.trusted(other, TestConsortium.ORG2))));
        channel.anchorAs(TestConsortium.ORG2, List.of(other.record()));

        for (TestUser copy : List.of(other.again(owner), other.again(reader))) {
            channel.anchorAs(TestConsortium.ORG2, copy.records());
            assertRefused(ProblemCode.NOT_A_PARTY, "neither the owner", () -> record.read(copy, false));
            assertThat(VaultRecordDriver.list(channel, copy, "").getRecordsList())
                    .isEmpty();
        }
    }

    private List<String> privateKeys() {
        return ledger.state().get(PqVault.NAME).keySet().stream()
                .filter(key -> key.startsWith(MemoryLedger.PRIVATE))
                .toList();
    }
}

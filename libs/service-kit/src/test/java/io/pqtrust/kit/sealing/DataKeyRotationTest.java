package io.pqtrust.kit.sealing;

import static io.pqtrust.kit.sealing.Rotation.MASTER;
import static io.pqtrust.kit.sealing.Rotation.PREVIOUS;
import static io.pqtrust.kit.sealing.Rotation.newKey;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.pqtrust.crypto.Secret;
import io.pqtrust.kit.AccessFixture;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.call.CallContext;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class DataKeyRotationTest {
    private static final Secret SECRET = Secret.random();
    private static final int ROWS = 250;

    @Test
    void the_old_master_key_with_an_old_copy_opens_nothing_once_it_is_retired() throws SQLException {
        String old = newKey();
        try (TestService outdated = AccessFixture.service().with(MASTER, old).start();
                TestService first = outdated.replica().with(MASTER, newKey()).with(PREVIOUS, old);
                TestService second = first.replica()) {
            String oldId = outdated.bean(MasterKeys.class).list().getFirst().getId();
            byte[] copied = outdated.jdbc()
                    .sql("SELECT data_key FROM kit.master_keys")
                    .query(byte[].class)
                    .single();
            Secret stolen = SealedBox.open(Secret.of(Base64.getDecoder().decode(old)), "data key", copied)
                    .orElseThrow();
            for (int row = 0; row < ROWS; row++) {
                store(outdated, row, seal(outdated, row));
            }
            byte[] storedLate = seal(outdated, ROWS);
            byte[] fingerprint = outdated.bean(Sealer.class).fingerprint(new byte[1], CallContext.internal());
            outdated.close();
            first.start();
            second.start();
            assertThat(openedBy(stolen, first)).isEqualTo(ROWS);

            // A row that a call holds is left for later, as are all that a replica had not reached when it stopped.
            try (Connection call = second.bean(DataSource.class).getConnection();
                    Statement statement = call.createStatement()) {
                call.setAutoCommit(false);
                statement.execute("SELECT FROM kit.answers LIMIT 1 FOR UPDATE");
                assertThat(Rotation.retire(first, oldId).getResealing()).isTrue();
                assertThat(openedBy(stolen, first)).isOne();
                call.rollback();
            }
            first.close();
            second.bean(Resealer.class).resume();
            assertThat(second.bean(Resealer.class).isUnfinished()).isFalse();
            store(second, ROWS + 1, seal(second, ROWS + 1));
            assertThat(openedBy(stolen, second)).isZero();

            store(second, ROWS, storedLate);
            second.clock().advance(Duration.ofMinutes(3));
            second.bean(Resealer.class).resume();

            assertThat(openedBy(stolen, second)).isZero();
            Sealer sealer = second.bean(Sealer.class);
            assertThat(stored(second))
                    .hasSize(ROWS + 2)
                    .allMatch(row -> sealer.open(row.context(), row.sealed().toByteArray())
                            .equals(SECRET));
            assertThat(sealer.isFingerprint(fingerprint, new byte[1])).isTrue();
            assertThat(sealer.fingerprint(new byte[1], CallContext.internal())).isNotEqualTo(fingerprint);
        }
    }

    @Test
    void a_replica_that_was_cut_off_seals_nothing_under_the_old_data_key() {
        String old = newKey();
        try (TestService cutOff = AccessFixture.service().with(MASTER, old).start();
                TestService next = cutOff.replica().with(MASTER, newKey()).with(PREVIOUS, old)) {
            String oldId = cutOff.bean(MasterKeys.class).list().getFirst().getId();
            MasterKeys keys = next.start().bean(MasterKeys.class);
            next.inTransaction(() -> {
                next.jdbc().sql("UPDATE kit.master_keys SET seen_at = 'epoch'").update();
                keys.retire(oldId);
            });

            assertThatThrownBy(() -> seal(cutOff, 0)).hasMessageContaining("own master key is retired");
        }
    }

    private record Row(String context, ByteString sealed) {}

    private static byte[] seal(TestService service, int row) {
        return service.bean(Sealer.class)
                .seal("answer " + HexFormat.of().toHexDigits(row), SECRET, CallContext.internal());
    }

    private static void store(TestService service, int row, byte[] sealed) {
        service.jdbc()
                .sql("INSERT INTO kit.answers VALUES (int4send(?), '', ?, now())")
                .params(row, sealed)
                .update();
    }

    private static List<Row> stored(TestService service) {
        return service.jdbc()
                .sql("SELECT 'answer ' || encode(id, 'hex'), answer FROM kit.answers")
                .query((row, index) -> new Row(row.getString(1), ByteString.copyFrom(row.getBytes(2))))
                .list();
    }

    private static long openedBy(Secret dataKey, TestService service) {
        return stored(service).stream()
                .filter(row -> SealedBox.open(
                                dataKey, row.context(), row.sealed().toByteArray())
                        .isPresent())
                .count();
    }
}

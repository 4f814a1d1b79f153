package io.pqtrust.e2e;

import static io.pqtrust.client.wallet.WalletStore.Kind.ONE_TIME_PREKEY;
import static io.pqtrust.client.wallet.WalletStore.Kind.RECEIVED_KEY;
import static io.pqtrust.client.wallet.WalletStore.Kind.VAULT_KEY;
import static io.pqtrust.client.wallet.WalletStore.Kind.WALLET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.wallet.DirectoryWalletStore;
import io.pqtrust.client.wallet.PostgresWalletStore;
import io.pqtrust.client.wallet.WalletStore;
import io.pqtrust.client.wallet.WalletStore.Kind;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.devstack.postgres.Database;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@link WalletStore} promises, of both stores. */
@StackTest
class WalletStoreIT {
    private static final byte[] FIRST = {0, 1, 2};
    private static final byte[] SECOND = {3};

    private final Stack stack;

    WalletStoreIT(Stack stack) {
        this.stack = stack;
    }

    abstract class Contract {
        String wallet;
        WalletStore store;

        /** As another process has it. */
        WalletStore other;

        abstract WalletStore open();

        @BeforeEach
        void openTwice() {
            wallet = stack.name("Zoe O'Neil");
            store = open();
            other = open();
        }

        @ParameterizedTest
        @EnumSource
        void an_entry_is_created_once_replaced_only_as_expected_and_deleted(Kind kind) throws IOException {
            String id = kind == WALLET ? "" : id(1);
            assertThat(store.read(wallet, kind, id)).isEmpty();
            assertThat(store.replace(wallet, kind, id, FIRST, SECOND)).isFalse();

            store.put(wallet, kind, Map.of(id, FIRST));
            assertThat(other.create(wallet, kind, id, SECOND)).isFalse();
            assertThat(other.replace(wallet, kind, id, SECOND, SECOND)).isFalse();
            assertThat(other.read(wallet, kind, id)).contains(FIRST);
            assertThat(other.replace(wallet, kind, id, FIRST, SECOND)).isTrue();
            assertThat(store.read(wallet, kind, id)).contains(SECOND);
            assertThat(store.list(wallet, kind, "")).containsOnlyKeys(id).containsEntry(id, SECOND);
            assertThat(store.list(wallet + "2", kind, "")).isEmpty();
            for (Kind another : Kind.values()) {
                assertThat(store.list(wallet, another, "")).hasSize(another == kind ? 1 : 0);
            }

            store.delete(wallet, kind, List.of(id));
            store.delete(wallet, kind, List.of(id));
            assertThat(other.read(wallet, kind, id)).isEmpty();
            assertThat(other.create(wallet, kind, id, new byte[0])).isTrue();
            assertThat(store.read(wallet, kind, id)).contains(new byte[0]);
        }

        @Test
        void entries_that_were_stored_together_are_deleted_apart() throws IOException {
            store.put(wallet, ONE_TIME_PREKEY, Map.of(id(1), FIRST, id(2), SECOND, id(3), FIRST));
            assertThat(other.read(wallet, ONE_TIME_PREKEY, id(1))).contains(FIRST);

            store.delete(wallet, ONE_TIME_PREKEY, List.of(id(1), id(3), id(4)));
            assertThat(other.read(wallet, ONE_TIME_PREKEY, id(1))).isEmpty();
            store.put(wallet, ONE_TIME_PREKEY, Map.of(id(1), SECOND));
            store.put(wallet, ONE_TIME_PREKEY, Map.of(id(3), new byte[300]));

            assertThat(other.list(wallet, ONE_TIME_PREKEY, ""))
                    .hasSize(3)
                    .containsEntry(id(1), SECOND)
                    .containsEntry(id(2), SECOND)
                    .containsEntry(id(3), new byte[300]);
        }

        @Test
        void a_list_is_in_order_and_keeps_to_its_prefix() throws IOException {
            byte[] large = Randomness.bytes(2 << 20);
            store.put(wallet, VAULT_KEY, Map.of("a/2", large, "a/1-x", FIRST, "a/1", FIRST, "ab/1", FIRST, "b", FIRST));

            assertThat(other.list(wallet, VAULT_KEY, "a/").keySet()).containsExactly("a/1", "a/1-x", "a/2");
            assertThat(other.list(wallet, VAULT_KEY, "a/1").keySet()).containsExactly("a/1", "a/1-x");
            assertThat(other.list(wallet, VAULT_KEY, "a")).hasSize(4);
            assertThat(other.list(wallet, VAULT_KEY, "")).hasSize(5).containsEntry("a/2", large);
        }

        @Test
        void of_those_who_race_one_creates_and_one_locks() throws IOException {
            List<Boolean> created =
                    Race.of(6, racer -> open().create(wallet, RECEIVED_KEY, "id", new byte[] {(byte) racer}));
            List<Optional<WalletStore.Lock>> locks = Race.of(6, _ -> open().tryLock(wallet, WALLET));
            locks.forEach(lock -> lock.ifPresent(WalletStore.Lock::close));

            assertThat(created).containsOnlyOnce(true);
            assertThat(store.read(wallet, RECEIVED_KEY, "id")).contains(new byte[] {(byte) created.indexOf(true)});
            assertThat(locks).filteredOn(Optional::isPresent).hasSize(1);
        }

        @Test
        void a_lock_covers_one_kind_of_one_wallet_until_it_is_closed() throws IOException {
            try (var _ = store.tryLock(wallet, WALLET).orElseThrow()) {
                assertThat(store.tryLock(wallet, WALLET)).isEmpty();
                assertThat(other.tryLock(wallet, WALLET)).isEmpty();
                other.tryLock(wallet, ONE_TIME_PREKEY).orElseThrow().close();
                other.tryLock(wallet + "2", WALLET).orElseThrow().close();
            }
            other.tryLock(wallet, WALLET).orElseThrow().close();
        }

        private static String id(int number) {
            return Sha256.hex(Integer.toString(number).getBytes(UTF_8));
        }
    }

    @Nested
    class InDirectory extends Contract {
        @TempDir
        Path directory;

        @Override
        WalletStore open() {
            return new DirectoryWalletStore(directory);
        }
    }

    @Nested
    class InPostgres extends Contract {
        private final Database database = stack.running().postgres().database("wallet-contract");

        @Override
        WalletStore open() {
            return new PostgresWalletStore(Tables.source(database));
        }

        @Test
        void a_lease_is_renewed_while_it_is_held_and_taken_over_once_it_has_lapsed() throws Exception {
            WalletStore.Lock first = store.tryLock(wallet, WALLET).orElseThrow();
            changeLease("expires_at = now() + interval '1 hour'");
            Timeouts.await("the renewal")
                    .until(() -> Tables.rows(
                                    database,
                                    "SELECT FROM pqtrust_wallet_locks WHERE expires_at > now() + interval '1 minute'")
                            .isEmpty());

            changeLease("expires_at = now(), holder = gen_random_uuid()");
            try (var _ = other.tryLock(wallet, WALLET).orElseThrow()) {
                first.close();
                assertThat(store.tryLock(wallet, WALLET)).isEmpty();
            }
        }

        @Test
        void replicas_start_together_on_an_empty_database_whatever_its_isolation_level() throws SQLException {
            Database empty = stack.running().postgres().database(stack.name("wallets"));
            try (Connection connection = empty.connect();
                    Statement statement = connection.createStatement()) {
                statement.execute("ALTER ROLE CURRENT_USER SET default_transaction_isolation = serializable");
            }

            assertThat(Race.of(4, _ -> new PostgresWalletStore(Tables.source(empty)).create(wallet, WALLET, "", FIRST)))
                    .containsOnlyOnce(true);
        }

        private void changeLease(String change) throws SQLException {
            try (Connection connection = database.connect();
                    var update = connection.prepareStatement(
                            "UPDATE pqtrust_wallet_locks SET " + change + " WHERE wallet = ?")) {
                update.setString(1, wallet);
                assertThat(update.executeUpdate()).isOne();
            }
        }
    }
}

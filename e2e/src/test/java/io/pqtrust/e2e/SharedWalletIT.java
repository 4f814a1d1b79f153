package io.pqtrust.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.pqtrust.api.record.v1.PrekeyKind;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.PqTrustBuilder;
import io.pqtrust.client.PqTrustException;
import io.pqtrust.client.RekeyOptions;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.WalletPasswords;
import io.pqtrust.client.wallet.DirectoryWalletStore;
import io.pqtrust.client.wallet.PostgresWalletStore;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.client.wallet.WalletStore;
import io.pqtrust.client.wallet.WalletStore.Kind;
import io.pqtrust.client.wallet.Wallets;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.devstack.postgres.Database;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Replicas that share one wallet in PostgreSQL, how a wallet gets there, and what happens to copies. */
@StackTest
class SharedWalletIT {
    private static final WalletPasswords PASSWORD = WalletPasswords.of("of the replicas".toCharArray());

    private final Stack stack;
    private final Database database;
    private final Session alice;
    private final List<PqTrust> clients = new CopyOnWriteArrayList<>();
    private String name;
    private EnrollmentOptions options;

    @TempDir
    Path home;

    SharedWalletIT(Stack stack) {
        this.stack = stack;
        database = stack.running().postgres().database("shared-wallets");
        alice = stack.session(stack.enroll("alice"));
    }

    @BeforeEach
    void nameTheService() {
        name = stack.name("service");
        options = EnrollmentOptions.of("CN=" + name + ",O=Bank B");
    }

    @AfterEach
    void closeClients() {
        clients.forEach(PqTrust::close);
        clients.clear();
    }

    @Test
    void replicas_enrol_once_and_race_through_a_backlog_which_is_then_shut() throws IOException {
        List<Session> replicas = Race.of(3, _ -> {
            PqTrust replica = replica(store());
            return replica.session(replica.enrollIfAbsent(name, options).name());
        });
        Serial serial = replicas.getFirst().wallet().identity().serial();
        assertThat(replicas)
                .allMatch(replica -> replica.wallet().identity().serial().equals(serial));
        List<String> warnings = new CopyOnWriteArrayList<>();
        replicas.forEach(replica -> replica.onPrekeyWarning(warnings::add));
        List<SharedKey> sent =
                Stream.generate(() -> alice.send(serial)).limit(9).toList();
        assertThat(sent.getLast().prekeyKind()).isEqualTo(PrekeyKind.PREKEY_KIND_FALLBACK);

        Race.of(3, number -> {
            sent.subList(3 * number, 3 * number + 3).forEach(key -> read(replicas.get(number), key));
            return replicas.get(number).topUpPrekeys();
        });

        for (SharedKey key : sent) {
            assertFails(() -> replicas.getFirst().receive(key.id()), "prekey-deleted", "deleted");
        }
        assertThat(store().list(name, Kind.ONE_TIME_PREKEY, "")).hasSize(8);
        assertThat(store().list(name, Kind.FALLBACK_PREKEY, "")).hasSize(1);
        assertThat(warnings).isEmpty();
        assertThat(home.resolve("wallets")).doesNotExist();
    }

    @Test
    void another_replica_finishes_the_enrolment_of_one_that_died() {
        assertFails(() -> replica(dyingAtWrite(3)).enrollIfAbsent(name, options), "wallet-unwritable", "died");

        PqTrust next = replica(store());
        Wallet wallet = next.enrollIfAbsent(name, options);

        read(next.session(name), alice.send(wallet.identity().serial()));
        assertThat(alice.directory().find(options.subject().toString()).serial())
                .isEqualTo(wallet.identity().serial());
    }

    @Test
    void a_replica_takes_up_what_another_has_renewed_or_rekeyed() throws IOException {
        PqTrust first = replica(store());
        first.enrollIfAbsent(name, options);
        Session second = replica(store()).session(name);
        second.login();
        Session idle = first.session(name);

        read(second, alice.send(first.renew(name).wallet().identity().serial()));
        Serial rekeyed =
                first.rekey(name, RekeyOptions.defaults()).wallet().identity().serial();
        stack.awaitSettled();

        SharedKey reply = second.send(alice.wallet().identity().serial());
        assertThat(alice.receive(reply.id()).peer().serial()).isEqualTo(rekeyed);
        Path sealed = home.resolve("record.p7m");
        alice.files()
                .seal(
                        Files.writeString(home.resolve("record"), "1047"),
                        sealed,
                        List.of(alice.directory().find(rekeyed)));
        for (Session replica : List.of(second, idle)) {
            Path opened = Files.createTempFile(home, "opened", "");
            replica.files().open(sealed, opened);
            assertThat(opened).hasContent("1047");
        }
    }

    @Test
    void a_wallet_moves_with_its_waiting_keys_though_the_move_is_interrupted_and_nothing_is_in_the_clear()
            throws Exception {
        PqTrust local = client(settings().walletPasswords(WalletPasswords.none()));
        Serial serial = local.enroll(name, options).wallet().identity().serial();
        List<SharedKey> sent =
                Stream.generate(() -> alice.send(serial)).limit(3).toList();
        UnlockedWallet user = local.wallets().unlock(name);
        List<PrivateKey> secrets = new ArrayList<>(StoredPrekeys.of(user).values());
        secrets.addAll(user.keys());
        Wallets wallets = local.wallets();
        assertFails(() -> wallets.moveTo(name, store()), "wallet-password-needed", "never stored in the clear");
        wallets.changePassword(name, PASSWORD);
        assertFails(() -> wallets.moveTo(name, new DirectoryWalletStore(wallets.directory())), "wallet-busy", "move");

        assertFails(() -> wallets.moveTo(name, dyingAtWrite(2)), "wallet-unwritable", "died");
        wallets.moveTo(name, store());
        wallets.moveTo(name, store());

        assertThat(StackOutputs.files(wallets.directory(), ".*\\.(json|batch|fallback)"))
                .isEmpty();
        assertThat(secrets).hasSize(11);
        for (Kind kind : List.of(Kind.WALLET, Kind.ONE_TIME_PREKEY, Kind.FALLBACK_PREKEY)) {
            assertThat(store().list(name, kind, "").values()).isNotEmpty().allSatisfy(content -> {
                for (PrivateKey key : secrets) {
                    assertThat(new String(content, ISO_8859_1))
                            .doesNotContain(
                                    new String(key.encoded().reveal(), ISO_8859_1),
                                    Base64.getEncoder()
                                            .encodeToString(key.encoded().reveal()));
                }
            });
        }
        PqTrust replica = replica(store());
        Session moved = replica.session(name);
        sent.forEach(key -> read(moved, key));
        assertFails(
                () -> replica.wallets().changePassword(name, WalletPasswords.none()),
                "wallet-password-needed",
                "clear");

        client(settings()).enroll(name, EnrollmentOptions.of("CN=" + stack.name("namesake")));
        assertFails(() -> wallets.moveTo(name, store()), "wallet-exists", "the database");
        assertThat(wallets.contains(name)).isTrue();
    }

    @Test
    void the_command_names_a_copied_wallet_and_the_way_out() throws IOException {
        Wallet wallet = stack.enroll("bob").wallet();
        String bob = wallet.name();
        Files.copy(wallet.path(), Files.createDirectory(home.resolve("wallets")).resolve(bob + ".json"));
        Cli copy = stack.cli().with("PQTRUST_HOME", home.toString());

        for (Cli each : List.of(copy, stack.cli())) {
            assertThat(each.run("exchange", "prekeys", "--as", bob).exited(0).err())
                    .contains("another copy of the wallet", "pqtrust device invite");
        }
        assertThat(copy.run("exchange", "prekeys", "--as", bob).exited(1).err())
                .contains("another copy of the wallet " + bob + " is in use", "--replace");
        read(stack.client().session(bob), alice.send(wallet.identity().serial()));

        copy.run("exchange", "prekeys", "--as", bob, "--replace").exited(0);
        read(client(settings()).session(bob), alice.send(wallet.identity().serial()));
    }

    private WalletStore store() {
        return new PostgresWalletStore(Tables.source(database));
    }

    /** Stores nothing from this write on. */
    private WalletStore dyingAtWrite(int fatal) {
        WalletStore store = store();
        var writes = new AtomicInteger();
        return (WalletStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {WalletStore.class}, (_, method, arguments) -> {
                    if (method.getName().matches("create|put|replace|delete") && writes.incrementAndGet() >= fatal) {
                        throw new IOException("it died");
                    }
                    try {
                        return method.invoke(store, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    private PqTrustBuilder settings() {
        return stack.clientSettings().home(home).walletPasswords(PASSWORD);
    }

    private PqTrust replica(WalletStore store) {
        return client(settings().walletStore(store));
    }

    private PqTrust client(PqTrustBuilder settings) {
        PqTrust client = settings.build();
        clients.add(client);
        return client;
    }

    private static void read(Session recipient, SharedKey sent) {
        SharedKey received = recipient.receive(sent.id());
        assertThat(received.key()).isEqualTo(sent.key());
        recipient.acknowledge(received);
    }

    private static void assertFails(ThrowingCallable call, String code, String words) {
        assertThatExceptionOfType(PqTrustException.class)
                .isThrownBy(call)
                .withMessageContaining(words)
                .satisfies(failure -> assertThat(failure.code()).isEqualTo(code));
    }
}

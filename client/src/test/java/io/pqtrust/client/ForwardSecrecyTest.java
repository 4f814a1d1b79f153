package io.pqtrust.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeDevice;
import io.pqtrust.api.kex.v1.ExchangeRecipient;
import io.pqtrust.api.kex.v1.Login;
import io.pqtrust.api.kex.v1.PrekeyOffer;
import io.pqtrust.api.kex.v1.PrekeyStock;
import io.pqtrust.api.kex.v1.User;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.record.v1.PrekeyBatch;
import io.pqtrust.client.internal.prekeys.PrekeyPublisher;
import io.pqtrust.client.internal.prekeys.PrekeyStore;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Prekeys and confirmations, against a service that fails or lies. */
class ForwardSecrecyTest extends ScriptedTest {
    private static final SendOptions REQUIRED = SendOptions.of("").requiringForwardSecrecy();

    private Session alice;
    private Session bob;

    @Override
    public PqTrustBuilder settings() {
        return super.settings().trust(home.resolve("trust.pem"));
    }

    @BeforeEach
    void enrol() throws IOException {
        Files.writeString(home.resolve("trust.pem"), services.consortium.trustListFile());
        alice = client().session(client().enroll("alice", ALICE).wallet().name());
        bob = client().session(client().enroll("bob", EnrollmentOptions.of("CN=Bob"))
                .wallet()
                .name());
        services.calls.clear();
    }

    @Test
    void an_envelope_opens_until_it_is_acknowledged_and_then_only_recognises_its_key() throws IOException {
        SharedKey sent = send();
        bob.receive(sent.id());
        SharedKey received = bob.receive(sent.id());
        assertThat(storedPrekeys()).hasSize(8);

        bob.acknowledge(received);
        bob.acknowledge(received);

        assertThat(storedPrekeys()).hasSize(7);
        assertFails(() -> bob.receive(sent.id()), "prekey-deleted", "use the key that was stored");
        assertThat(bob.receive(sent.id(), sent.key()).peer().serial())
                .isEqualTo(alice.wallet().identity().serial());
        assertFails(() -> bob.receive(sent.id(), Secret.random()), "unknown-key", "not the key");
        assertFails(() -> alice.acknowledge(sent), "not-a-party", "not addressed to alice");
    }

    @Test
    void the_prekey_is_deleted_even_if_the_confirmation_cannot_be_sent() {
        SharedKey received = bob.receive(send().id());
        services.refuse("ConfirmExchange", () -> new RefusedException(ProblemCode.STALE_STATUS, "stale"));

        assertFails(() -> bob.acknowledge(received), "stale-status", "stale");

        assertFails(() -> bob.receive(received.id()), "prekey-deleted", "deleted");
    }

    @Test
    void a_lost_race_is_run_again_with_a_new_envelope_but_not_for_ever() {
        List<String> rejected = new ArrayList<>();
        services.alter(
                "CreateExchange",
                Exchange.class,
                exchange -> rejected.size() < 2 && rejected.add(exchange.getId())
                        ? exchange.toBuilder().setAnchor(REJECTED).build()
                        : exchange);

        SharedKey sent = send();

        assertThat(rejected)
                .hasSize(2)
                .doesNotHaveDuplicates()
                .doesNotContain(sent.id().toString());
        assertThat(bob.receive(sent.id()).key()).isEqualTo(sent.key());
        services.calls.clear();
        services.refuse("CreateExchange", () -> new RefusedException(ProblemCode.PREKEY_SPENT, "spent"));
        assertFails(this::send, "prekey-spent", "spent");
        assertThat(services.callsTo("CreateExchange")).hasSize(Sender.ATTEMPTS);
    }

    @Test
    void a_service_cannot_substitute_a_prekey() {
        PrekeyOffer other = services.offers(alice.wallet().kem().serial(), 1, List.of(), List.of())
                .get(0);
        SignedPrekeys alices = SignedPrekeys.of(other.getBatch());
        alterOffer(offer -> other);
        assertFails(this::send, "malformed-record", "another certificate");

        alterOffer(offer -> {
            PrekeyBatch own = SignedPrekeys.of(offer.getBatch()).content().toBuilder()
                    .setPublicKeys(0, alices.content().getPublicKeys(0))
                    .build();
            SignedPrekeys forged = SignedPrekeys.of(
                    offer.getBatch().toBuilder().setPayload(own.toByteString()).build());
            return offer.toBuilder()
                    .setBatch(forged.signed())
                    .setId(forged.ids().get(0).bytes())
                    .build();
        });
        assertFails(this::send, "bad-signature", "prekey batch");
        assertThat(services.callsTo("CreateExchange")).isEmpty();
    }

    @Test
    void without_a_prekey_nothing_is_sent_unless_the_sender_allows_it_and_then_both_ends_are_told() {
        assertThat(bob.topUpPrekeys(0).getAvailableList()).isEmpty();

        assertFails(this::send, "no-prekey", "CN=Bob");
        assertFails(() -> alice.send(bob.wallet().identity().serial()), "no-prekey", "nothing was sent");
        assertThat(services.callsTo("CreateExchange")).isEmpty();
        SharedKey sent = alice.send(
                List.of(alice.directory().find(bob.wallet().identity().serial())),
                SendOptions.of("").allowingNoForwardSecrecy());
        assertThat(sent.isForwardSecret()).isFalse();
        assertThat(sent.peersWithoutPrekey())
                .extracting(VerifiedUser::serial)
                .containsExactly(bob.wallet().identity().serial());
        assertThat(bob.receive(sent.id()).isForwardSecret()).isFalse();
        assertThat(bobsStock()).as("a withdrawal outlasts receiving").isEmpty();
    }

    @Test
    void an_enrolment_that_cannot_publish_prekeys_fails_and_is_finished_by_repeating_it() {
        EnrollmentOptions carol = EnrollmentOptions.of("CN=Carol");
        PqTrust withoutKex = services.client(PqTrust.builder()
                .home(home)
                .token("operator")
                .address(Service.CA, "https://ca.invalid")
                .walletPasswords(WalletPasswords.none()));

        assertFails(() -> withoutKex.enroll("carol", carol), "invalid-settings", "PQTRUST_KEX_URL");

        Serial certified = client().wallets().read("carol").identity().serial();
        assertThat(client().enroll("carol", carol).wallet().identity().serial()).isEqualTo(certified);
        assertThat(alice.send(certified).isForwardSecret()).isTrue();
    }

    static Stream<Named<Consumer<Session>>> uses() {
        return Stream.of(
                Named.of("a login", Session::login),
                Named.of("a login to another application", session -> session.login("payroll")),
                Named.of("signing a call to a contract", Session::renewedWallet));
    }

    @ParameterizedTest
    @MethodSource("uses")
    void a_wallet_with_no_prekeys_publishes_both_kinds_at_its_next_use(Consumer<Session> use) {
        services.kexUrl = "none";
        Enrolled carol = services.client(PqTrust.builder()
                        .home(home)
                        .token("operator")
                        .address(Service.CA, "https://ca.invalid")
                        .walletPasswords(WalletPasswords.of("carol's".toCharArray())))
                .enroll("carol", EnrollmentOptions.of("CN=Carol"));
        Serial serial = carol.wallet().identity().serial();
        assertFails(() -> alice.send(serial), "no-prekey", "CN=Carol");

        use.accept(services.client(settings().walletPasswords(WalletPasswords.of("carol's".toCharArray())))
                .session("carol"));

        assertThat(alice.send(serial).isForwardSecret()).isTrue();
        assertThat(home.resolve("wallets/carol.prekeys")).isDirectoryContaining("glob:**.fallback");
    }

    @Test
    void receiving_tops_up_to_the_chosen_size_and_survives_a_failure_to() {
        assertFails(() -> bob.topUpPrekeys(5), "invalid-request", "multiple of 4");
        bob.topUpPrekeys(0);
        bob.topUpPrekeys(4);
        send();
        SharedKey sent = send();

        services.refuse("PublishPrekeys", () -> new RefusedException(ProblemCode.STALE_STATUS, "stale"));
        assertThat(bob.receive(sent.id()).key()).isEqualTo(sent.key());
        assertThat(bobsStock()).hasSize(2);
        services.behave();
        bob.receive(sent.id());
        assertThat(bobsStock()).hasSize(4);
    }

    @Test
    void prekeys_whose_publication_is_in_doubt_are_kept() {
        services.alter("PublishPrekeys", PrekeyStock.class, stock -> {
            throw ScriptedServices.lost();
        });
        assertFails(
                () -> services.client(settings().callTimeout(Duration.ofMillis(50)))
                        .session("bob")
                        .topUpPrekeys(12),
                "unreachable",
                "broke");

        SharedKey sent = send();

        assertThat(bob.receive(sent.id()).key()).isEqualTo(sent.key());
    }

    @Test
    void a_wallet_restored_without_its_prekeys_replaces_them_once_it_fails_to_receive() throws IOException {
        List<PrekeyId> before = List.copyOf(bobsStock());
        for (Path file : prekeyFiles()) {
            Files.delete(file);
        }
        bob.send(alice.wallet().identity().serial());
        assertThat(bobsStock()).containsExactlyElementsOf(before);

        assertFails(() -> bob.receive(send().id()), "prekey-deleted", "another copy of the wallet");

        assertThat(bobsStock()).hasSize(8).doesNotContainAnyElementsOf(before);
        SharedKey sent = send();
        assertThat(bob.receive(sent.id()).key()).isEqualTo(sent.key());
    }

    @Test
    void a_wallet_that_has_lost_one_batch_says_which_prekeys_it_still_holds() throws IOException {
        List<PrekeyId> held = List.copyOf(bobsStock());
        List<Path> backedUp = prekeyFiles();
        bob.topUpPrekeys(64);
        List<PrekeyId> lost =
                bobsStock().stream().filter(id -> !held.contains(id)).toList();
        for (Path file : prekeyFiles()) {
            if (!backedUp.contains(file)) {
                Files.delete(file);
            }
        }

        bob.topUpPrekeys();

        SignedPrekeys replacement = services.batches.get(bob.wallet().kem().serial());
        String kept = HexFormat.of().formatHex(replacement.content().getKept().toByteArray());
        assertThat(replacement.reportsLoss()).isTrue();
        assertThat(held).isNotEmpty().allMatch(id -> kept.contains(id.toString().substring(0, 16)));
        assertThat(lost)
                .isNotEmpty()
                .noneMatch(id -> kept.contains(id.toString().substring(0, 16)));
    }

    @Test
    void two_copies_of_a_wallet_replace_each_others_prekeys_once_and_then_the_later_one_is_refused()
            throws IOException {
        List<String> warnings = new ArrayList<>();
        bob.onPrekeyWarning(warnings::add);
        Session copy = copyOfBob("copy");
        assertFails(() -> copy.receive(send().id()), "prekey-deleted", "pqtrust device invite");
        bob.topUpPrekeys();
        assertThat(warnings)
                .singleElement()
                .asString()
                .contains("another copy of the wallet", "share one wallet store");
        services.calls.clear();

        SharedKey sent = send();
        assertFails(() -> copy.receive(sent.id()), "prekey-deleted", "another copy of the wallet bob is in use");
        assertFails(copy::topUpPrekeys, "wallet-copied", "pqtrust device invite");

        assertThat(services.callsTo("PublishPrekeys")).isEmpty();
        assertThat(bob.receive(sent.id()).key()).isEqualTo(sent.key());

        copy.replacePrekeys();
        SharedKey next = send();
        assertThat(copy.receive(next.id()).key()).isEqualTo(next.key());
        assertFails(bob::topUpPrekeys, "wallet-copied", "--replace");
    }

    @Test
    void a_wallet_recovers_each_time_that_it_is_restored_without_its_prekeys() throws IOException {
        for (String restore : List.of("first", "second", "third")) {
            Session restored = copyOfBob(restore);
            restored.topUpPrekeys();

            SharedKey sent = send();
            assertThat(restored.receive(sent.id()).key()).isEqualTo(sent.key());
        }
    }

    private Session copyOfBob(String place) throws IOException {
        Path wallets = Files.createDirectories(home.resolve(place).resolve("wallets"));
        Files.copy(bob.wallet().path(), wallets.resolve("bob.json"));
        return services.client(settings().home(home.resolve(place))).session("bob");
    }

    @Test
    void a_prekey_is_private_opens_under_its_own_wallet_only_and_goes_when_it_expires() throws IOException {
        var files = new PrekeyStore(client().wallets().unlock("bob"));
        PrekeyId id = bobsStock().getFirst();
        Path file = prekeyFiles().get(0);
        var alices = new PrekeyStore(client().wallets().unlock("alice"));
        Files.copy(file, home.resolve("wallets/alice.prekeys").resolve(file.getFileName()));

        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(files.readOneTime(id, bob.wallet().kem())).isPresent();
        assertFails(() -> alices.readOneTime(id, alice.wallet().kem()), "wallet-unreadable", "damaged");
        files.deleteExpired(
                Instant.now().plus(PrekeyPublisher.ONE_TIME_LIFETIME).minusSeconds(3600));
        assertThat(storedPrekeys()).hasSize(8);
        files.deleteExpired(
                Instant.now().plus(PrekeyPublisher.ONE_TIME_LIFETIME).plusSeconds(3600));
        assertThat(prekeyFiles()).isEmpty();
    }

    @Test
    void an_acknowledged_prekey_is_overwritten_and_a_batch_goes_with_its_last_key() throws IOException {
        Path file = prekeyFiles().get(0);
        byte[] before = Files.readAllBytes(file);
        List<PrekeyId> ids = List.copyOf(bobsStock());
        var other = new PrekeyStore(client().wallets().unlock("bob"));
        assertThat(other.readOneTime(ids.get(0), bob.wallet().kem())).isPresent();

        bob.acknowledge(bob.receive(send().id()));

        Arrays.fill(before, 0, before.length / ids.size(), (byte) 0);
        assertThat(file).hasBinaryContent(before);
        assertThat(other.readOneTime(ids.get(0), bob.wallet().kem()))
                .as("in another process")
                .isEmpty();
        ids.forEach(other::deleteOneTime);
        assertThat(file).doesNotExist();
    }

    @Test
    void a_damaged_or_later_slot_is_refused_and_the_others_still_open() throws IOException {
        Path file = prekeyFiles().get(0);
        List<PrekeyId> ids = List.copyOf(bobsStock());
        byte[] content = Files.readAllBytes(file);
        content[80] ^= 1;
        content[2 * 256 + 34] = 2;
        Files.write(file, Arrays.copyOf(content, content.length - 100));
        var store = new PrekeyStore(client().wallets().unlock("bob"));

        assertFails(
                () -> store.readOneTime(ids.get(0), bob.wallet().kem()), "wallet-unreadable", file + ": it is damaged");
        assertThat(store.readOneTime(ids.get(1), bob.wallet().kem())).isPresent();
        assertFails(() -> store.readOneTime(ids.get(2), bob.wallet().kem()), "wallet-unreadable", "format version 2");
        assertThat(store.readOneTime(ids.get(7), bob.wallet().kem())).isEmpty();
    }

    @Test
    void prekeys_expire_only_when_the_clocks_of_both_the_wallet_and_the_service_say_so() throws IOException {
        SharedKey sent = send();
        Clock ahead = Clock.offset(Clock.systemUTC(), Duration.ofDays(125));
        List<Path> before = prekeyFiles();

        services.client(settings().clock(ahead)).session("bob").login();
        assertThat(prekeyFiles()).containsAll(before);

        services.alter(
                "CreateLogin",
                Login.class,
                login -> login.toBuilder()
                        .setExpiresAt(Timestamps.of(ahead.instant()))
                        .build());
        client().session("bob").login();
        assertThat(bob.receive(sent.id()).key()).isEqualTo(sent.key());

        services.client(settings().clock(ahead)).session("bob").login();
        assertThat(prekeyFiles()).noneMatch(before::contains);
    }

    @Test
    void a_session_looks_after_its_prekeys_again_once_its_clock_is_put_right() {
        var now = new AtomicReference<>(Instant.now().plus(Duration.ofDays(1)));
        Session session = services.client(settings().clock(((InstantSource) now::get).withZone(ZoneOffset.UTC)))
                .session("bob");
        session.login();
        services.calls.clear();
        session.login();
        assertThat(services.callsTo("GetPrekeyStock")).isEmpty();

        now.set(Instant.now());
        session.login();

        assertThat(services.callsTo("GetPrekeyStock")).isNotEmpty();
    }

    @Test
    void an_expired_envelope_is_refused_whatever_the_service_says() {
        SharedKey sent = alice.send(
                List.of(alice.directory().find(bob.wallet().identity().serial())),
                REQUIRED.withLifetime(Duration.ofMinutes(1)));
        Session later = services.client(settings().clock(Clock.offset(Clock.systemUTC(), Duration.ofMinutes(2))))
                .session("bob");

        assertFails(() -> later.receive(sent.id()), "envelope-expired", "send a new one");
    }

    @Test
    void only_a_signed_proof_of_this_key_is_a_confirmation() {
        SharedKey sent = send();
        SharedKey other = send();
        assertThat(alice.confirmedBy(sent.id(), sent.key())).isEmpty();
        bob.acknowledge(bob.receive(sent.id()));
        assertThat(alice.confirmedBy(sent.id(), sent.key()))
                .extracting(VerifiedUser::serial)
                .containsExactly(bob.wallet().identity().serial());

        show(confirmation(other.id(), other.key(), "bob"));
        assertThat(alice.confirmedBy(sent.id(), sent.key())).isEmpty();
        show(confirmation(sent.id(), other.key(), "bob"));
        assertThat(alice.confirmedBy(sent.id(), sent.key())).isEmpty();
        show(confirmation(sent.id(), sent.key(), "alice"));
        assertFails(() -> alice.confirmedBy(sent.id(), sent.key()), "bad-signature", "confirmation");
    }

    @Test
    void a_recipient_whom_nobody_vouches_for_is_left_out_and_the_others_still_count() {
        Session carol = client().session(client().enroll("carol", EnrollmentOptions.of("CN=Carol"))
                .wallet()
                .name());
        Serial carols = carol.wallet().identity().serial();
        SharedKey sent = alice.send(
                List.of(
                        alice.directory().find(bob.wallet().identity().serial()),
                        alice.directory().find(carols)),
                REQUIRED);
        bob.acknowledge(bob.receive(sent.id()));
        carol.acknowledge(carol.receive(sent.id()));
        Evidence honest = services.user(carols).getEvidence();

        for (ProblemCode code :
                List.of(ProblemCode.STALE_STATUS, ProblemCode.UNTRUSTED, ProblemCode.CERTIFICATE_EXPIRED)) {
            services.alter("GetExchangeSigner", Evidence.class, evidence -> {
                if (!evidence.getCertificatesList().equals(honest.getCertificatesList())) {
                    throw new RefusedException(code, "Bob's CA");
                }
                return evidence;
            });
            assertThat(alice.confirmedBy(sent.id(), sent.key()))
                    .extracting(VerifiedUser::serial)
                    .containsExactly(carols);
        }
        services.refuse("GetExchangeSigner", () -> new RefusedException(ProblemCode.NOT_A_PARTY, "not yours"));
        assertFails(() -> alice.confirmedBy(sent.id(), sent.key()), "not-a-party", "not yours");
    }

    private void alterOffer(UnaryOperator<PrekeyOffer> change) {
        services.alter(
                "GetUser",
                User.class,
                user -> user.getPrekeysCount() == 0
                        ? user
                        : user.toBuilder()
                                .setPrekeys(0, change.apply(user.getPrekeys(0)))
                                .build());
    }

    private SharedKey send() {
        return alice.send(List.of(alice.directory().find(bob.wallet().identity().serial())), REQUIRED);
    }

    private Deque<PrekeyId> bobsStock() {
        return services.unspent.get(bob.wallet().kem().serial());
    }

    /** The one-time prekeys that a new process would find. */
    private Set<PrekeyId> storedPrekeys() {
        UnlockedWallet wallet = client().wallets().unlock("bob");
        var store = new PrekeyStore(wallet);
        return store.deleteExpired(Instant.EPOCH).stream()
                .filter(id -> store.readOneTime(id, wallet.wallet().kem()).isPresent())
                .collect(Collectors.toSet());
    }

    private List<Path> prekeyFiles() throws IOException {
        try (Stream<Path> files = Files.list(home.resolve("wallets/bob.prekeys"))) {
            return files.filter(file -> file.toString().endsWith(".batch")).toList();
        }
    }

    private KeyConfirmation confirmation(EnvelopeId id, Secret key, String signer) {
        return KeyConfirmation.sign(
                services.consortium.id(),
                id,
                key,
                bob.wallet().identity().registration(),
                client().wallets().unlock(signer).identityKey(),
                Instant.now());
    }

    private void show(KeyConfirmation confirmation) {
        services.alter(
                "GetExchange",
                Exchange.class,
                exchange -> exchange.toBuilder()
                        .setRecipients(
                                0,
                                ExchangeRecipient.newBuilder()
                                        .addDevices(ExchangeDevice.newBuilder().setConfirmation(confirmation.signed())))
                        .build());
    }
}

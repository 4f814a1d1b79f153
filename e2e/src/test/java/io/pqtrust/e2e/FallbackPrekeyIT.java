package io.pqtrust.e2e;

import static io.pqtrust.api.record.v1.PrekeyKind.PREKEY_KIND_FALLBACK;
import static io.pqtrust.api.record.v1.PrekeyKind.PREKEY_KIND_ONE_TIME;
import static io.pqtrust.e2e.Stack.serial;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.client.Enrolled;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.HostedKeys;
import io.pqtrust.client.HostedSession;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.RekeyOptions;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.Vault;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Forward secrecy for a recipient who is away, and no key sent without it unasked. */
@StackTest
class FallbackPrekeyIT {
    private static final String PASSWORD = "a password for the service";

    private final Stack stack;
    private final Session alice;

    FallbackPrekeyIT(Stack stack) {
        this.stack = stack;
        alice = stack.session(stack.enroll("alice"));
    }

    @Test
    void forty_keys_to_an_absent_recipient_all_go_through_and_are_shut_once_read() throws Exception {
        UnlockedWallet bob = stack.enroll("bob");
        List<SharedKey> sent =
                Stream.generate(() -> alice.send(serial(bob))).limit(40).toList();

        assertThat(sent).allMatch(SharedKey::isForwardSecret);
        assertThat(sent.subList(0, 2)).extracting(SharedKey::prekeyKind).containsOnly(PREKEY_KIND_ONE_TIME);
        assertThat(sent.subList(2, 40)).extracting(SharedKey::prekeyKind).containsOnly(PREKEY_KIND_FALLBACK);
        assertThat(stack.session(bob).inbox())
                .extracting(Exchange::getPrekeyKind)
                .isEqualTo(sent.stream().map(SharedKey::prekeyKind).toList());
        assertThat(thief(bob)
                        .recover(SealedEnvelope.of(stack.client()
                                        .ledger()
                                        .envelope(sent.getLast().id()))
                                .content()))
                .as("until it is read")
                .containsExactly(sent.getLast().key());

        Session recipient = stack.session(bob);
        sent.forEach(key -> read(recipient, key));

        EnvelopeAttacker thief = thief(bob);
        assertThat(sent).allSatisfy(key -> assertShut(recipient, key));
        assertThat(thief.recover(SealedEnvelope.of(
                                stack.client().ledger().envelope(sent.getLast().id()))
                        .content()))
                .isEmpty();
        assertThat(fallbackFiles(bob)).hasSize(1);
    }

    @Test
    void an_envelope_that_is_not_acknowledged_keeps_the_prekey_through_a_renewal_and_a_rekey() {
        UnlockedWallet bob = withOnlyFallbackLeft();
        SharedKey first = alice.send(serial(bob));
        SharedKey second = alice.send(serial(bob));

        stack.client().renew(bob.wallet().name());
        read(stack.session(bob), first);
        stack.client().rekey(bob.wallet().name(), RekeyOptions.defaults());
        Session rekeyed = stack.session(bob);
        read(rekeyed, second);

        assertThat(List.of(first, second)).allSatisfy(key -> assertShut(rekeyed, key));
    }

    @Test
    void one_envelope_is_shut_when_its_acknowledgement_returns_even_if_the_key_was_stored_before_a_crash() {
        UnlockedWallet bob = withOnlyFallbackLeft();
        SharedKey sent = alice.send(serial(bob));
        Session restarted = stack.session(bob);

        restarted.acknowledge(restarted.receive(sent.id(), sent.key()));

        assertThat(sent.prekeyKind()).isEqualTo(PREKEY_KIND_FALLBACK);
        assertShut(restarted, sent);
    }

    @Test
    void a_wallet_that_lacks_its_fallback_prekey_replaces_it_when_it_receives_and_not_when_it_logs_in()
            throws IOException {
        UnlockedWallet bob = withOnlyFallbackLeft();
        Files.delete(fallbackFiles(bob).getFirst());
        stack.session(bob).login();
        assertThat(fallbackFiles(bob)).isEmpty();

        assertShut(stack.session(bob), alice.send(serial(bob)));

        stack.awaitSettled();
        assertThat(fallbackFiles(bob)).hasSize(1);
        read(stack.session(bob), alice.send(serial(bob)));
    }

    @Test
    void every_way_to_a_wallet_publishes_prekeys_though_only_the_ca_is_known() {
        String byCode = stack.name("code");
        String inCustody = stack.name("custody");
        String recovered = stack.name("recovered");
        String code = stack.client()
                .codes()
                .create(CreateCodeRequest.newBuilder()
                        .setSubject("CN=" + byCode)
                        .build())
                .getCode();
        try (PqTrust bare = stack.clientSettings()
                .environment(Map.of("PQTRUST_KEX_URL", ""))
                .build()) {
            Enrolled enrolled = bare.enroll(byCode, EnrollmentOptions.ofCode(code));
            assertReceives(enrolled.wallet());
            assertReceives(bare.renew(byCode).wallet());
            assertReceives(bare.rekey(byCode, RekeyOptions.defaults()).wallet());
            Wallet kept = bare.custody()
                    .enroll(inCustody, EnrollmentOptions.of("CN=" + inCustody), PASSWORD.toCharArray())
                    .wallet();
            assertReceives(kept);
            assertReceives(bare.custody().restore(recovered, kept.identity().serial(), PASSWORD.toCharArray()));
        }
    }

    @Test
    void a_wallet_opens_what_was_sent_to_its_deposit_and_takes_over_once_that_is_withdrawn() throws IOException {
        UnlockedWallet bob = stack.enroll("bob");
        stack.client().hostedKeys().deposit(bob.wallet().name(), PASSWORD.toCharArray());
        SharedKey whileHosted = alice.send(serial(bob));
        SharedKey waiting = alice.send(serial(bob));
        read(stack.session(bob), whileHosted);
        assertThat(stack.session(bob).topUpPrekeys().getAvailableList()).isEmpty();

        stack.client().hostedKeys().withdraw(serial(bob));
        read(stack.session(bob), waiting);

        stack.awaitSettled();
        assertThat(waiting.prekeyKind()).isEqualTo(PREKEY_KIND_FALLBACK);
        assertReceives(bob.wallet());
    }

    @Test
    void a_deposit_follows_a_renewal_and_its_password_changes_and_ends_for_both_certificates() {
        UnlockedWallet bob = stack.enroll("bob");
        String name = bob.wallet().name();
        HostedKeys keys = stack.client().hostedKeys();
        keys.deposit(name, PASSWORD.toCharArray());
        SharedKey before = alice.send(serial(bob));
        Serial renewed = stack.client().renew(name).wallet().identity().serial();
        SharedKey between = alice.send(renewed);

        HostedSession underOldSerial = keys.login(serial(bob), PASSWORD.toCharArray());
        stack.awaitSettled();
        SharedKey after = alice.send(renewed);

        HostedSession hosted = keys.login(renewed, PASSWORD.toCharArray());
        assertThat(hosted.decapsulate(before.id()).key()).isEqualTo(before.key());
        assertThat(underOldSerial.decapsulate(after.id()).key()).isEqualTo(after.key());
        read(stack.session(bob), between);

        keys.deposit(name, "another password".toCharArray());
        assertRefused(() -> keys.login(serial(bob), PASSWORD.toCharArray()), "challenge-failed");
        keys.login(serial(bob), "another password".toCharArray()).withdraw();
        assertRefused(() -> keys.login(renewed, "another password".toCharArray()), "unknown-key");
    }

    @Test
    void the_vault_sends_no_key_to_a_reader_without_prekeys_unless_told_to() {
        Session bob = stack.session(stack.enroll("bob"));
        bob.topUpPrekeys(0);
        List<VerifiedUser> readers =
                List.of(alice.directory().find(bob.wallet().identity().serial()));
        Vault vault = stack.client().vault(alice);
        byte[] content = {1, 2, 3};

        assertRefused(() -> vault.put(content, readers), "no-prekey");
        assertThat(vault.list()).isEmpty();
        VaultId id = VaultId.parse(
                vault.allowingNoForwardSecrecy().put(content, readers).getId());
        assertRefused(() -> vault.rotate(id), "no-prekey");
        vault.allowingNoForwardSecrecy().rotate(id);

        assertThat(stack.client().vault(bob).get(id).content().toByteArray()).isEqualTo(content);
    }

    /** Alice has spent her share of this user's one-time prekeys. */
    private UnlockedWallet withOnlyFallbackLeft() {
        UnlockedWallet user = stack.enroll("bob");
        stack.session(user).topUpPrekeys(4);
        alice.send(serial(user));
        return user;
    }

    private void assertReceives(Wallet wallet) {
        SharedKey sent = alice.send(wallet.identity().serial());
        assertThat(sent.prekeyKind()).isEqualTo(PREKEY_KIND_ONE_TIME);
        Session recipient = stack.client().session(wallet.name());
        read(recipient, sent);
        assertThat(recipient.topUpPrekeys().hasFallback()).isTrue();
    }

    private EnvelopeAttacker thief(UnlockedWallet user) throws Exception {
        return new EnvelopeAttacker(
                alice.directory().find(serial(user)).consortium(),
                Stream.concat(Stream.of(user.kemKey()), StoredPrekeys.of(user).values().stream())
                        .toList());
    }

    private static void read(Session recipient, SharedKey sent) {
        SharedKey received = recipient.receive(sent.id());
        assertThat(received.key()).isEqualTo(sent.key());
        recipient.acknowledge(received);
    }

    private static void assertShut(Session recipient, SharedKey sent) {
        assertRefused(() -> recipient.receive(sent.id()), "prekey-deleted");
    }

    private static void assertRefused(ThrowingCallable call, String code) {
        assertThatExceptionOfType(RefusedException.class)
                .isThrownBy(call)
                .extracting(RefusedException::code)
                .isEqualTo(code);
    }

    private static List<Path> fallbackFiles(UnlockedWallet user) throws IOException {
        return StackOutputs.files(StoredPrekeys.directory(user), ".*\\.fallback");
    }
}

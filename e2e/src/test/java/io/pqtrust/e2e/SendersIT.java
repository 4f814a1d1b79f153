package io.pqtrust.e2e;

import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_AFFILIATION_CHANGED;
import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_CERTIFICATE_HOLD;
import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_CESSATION_OF_OPERATION;
import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_PRIVILEGE_WITHDRAWN;
import static io.pqtrust.e2e.Stack.serial;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.DataCipher;
import io.pqtrust.client.Departure;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.ExpectedSender;
import io.pqtrust.client.HostedSession;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.RekeyOptions;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.confidential.VaultItem;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.x509.Serial;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Who sent an envelope and what for, and what becomes of it when that user leaves. */
@StackTest
class SendersIT {
    private static final String CONTEXT = "merger with Bank C";
    private static final byte[] DATA = {1, 0, 4, 7};

    private final Stack stack;
    private UnlockedWallet alice;
    private UnlockedWallet bob;
    private Session sender;
    private Session recipient;

    SendersIT(Stack stack) {
        this.stack = stack;
    }

    @BeforeEach
    void enroll() {
        alice = stack.enroll("alice");
        bob = stack.enroll("bob");
        sender = stack.session(alice);
        recipient = stack.session(bob);
    }

    @Test
    void the_context_shows_only_once_the_envelope_is_opened() {
        SharedKey sent = sender.send(serial(bob), CONTEXT);

        assertThat(List.of(
                        stack.client().ledger().envelope(sent.id()),
                        recipient.exchange(sent.id()),
                        recipient.inbox().iterator().next()))
                .noneMatch(shown -> shown.toByteString().toString(ISO_8859_1).contains(CONTEXT));
        assertThat(recipient.receive(sent.id()).context()).isEqualTo(CONTEXT);
    }

    @Test
    void a_leavers_envelope_and_record_open_until_a_compromise_and_a_stored_key_for_good() {
        SharedKey sent = sender.send(serial(bob), CONTEXT);
        SharedKey unread = sender.send(serial(bob));
        EnvelopeId toAlice = recipient.send(serial(alice)).id();
        SharedKey confirmed = sender.receive(toAlice);
        sender.acknowledge(confirmed);
        VaultId record = VaultId.parse(stack.client()
                .vault(sender)
                .put(DATA, List.of(sender.directory().find(serial(bob))))
                .getId());
        stack.awaitSettled();
        revoke(serial(alice), REVOCATION_REASON_AFFILIATION_CHANGED);

        SharedKey received =
                recipient.receive(sent.id(), ExpectedSender.named(alice.wallet().name()));
        byte[] stored = received.key().reveal();
        recipient.acknowledge(received);
        VaultItem item = stack.client().vault(recipient).get(record);

        assertThat(received.peer().departure().map(Departure::reason)).contains(REVOCATION_REASON_AFFILIATION_CHANGED);
        assertThat(recipient.confirmedBy(toAlice, confirmed.key()))
                .singleElement()
                .matches(confirmer -> confirmer.departure().isPresent());
        assertThat(item.content().toByteArray()).isEqualTo(DATA);
        assertThat(item.ownerDeparture()).isEqualTo(received.peer().departure());

        stack.revoke(alice);

        assertRefused(ProblemCode.CERTIFICATE_REVOKED, "key compromise", () -> recipient.receive(unread.id()));
        assertThat(recipient.confirmedBy(toAlice, confirmed.key())).isEmpty();
        assertThat(DataCipher.of(stored).decrypt(sent.encrypt(DATA))).isEqualTo(DATA);
    }

    @Test
    void a_sender_who_rekeyed_and_then_left_is_said_to_have_left() {
        SharedKey sent = sender.send(serial(bob));
        var rekeyed = stack.client().rekey(alice.wallet().name(), RekeyOptions.defaults());
        stack.awaitSettled();
        assertThat(recipient.receive(sent.id()).peer().departure()).isEmpty();

        revoke(Serial.parse(rekeyed.identity().getSerial()), REVOCATION_REASON_AFFILIATION_CHANGED);

        assertThat(recipient.receive(sent.id()).peer().departure().map(Departure::reason))
                .contains(REVOCATION_REASON_AFFILIATION_CHANGED);
    }

    @Test
    void a_reader_who_acknowledges_all_of_the_inbox_can_still_read_the_vault() {
        VaultId record = VaultId.parse(stack.client()
                .vault(sender)
                .put(DATA, List.of(sender.directory().find(serial(bob))))
                .getId());

        recipient.inbox().forEach(item -> recipient.acknowledge(recipient.receive(EnvelopeId.parse(item.getId()))));

        for (int reading = 0; reading < 2; reading++) {
            VaultItem item = stack.client().vault(recipient).get(record);
            assertThat(item.content().toByteArray()).isEqualTo(DATA);
            assertThat(item.owner())
                    .isEqualTo(alice.wallet().identity().certificate().subject());
        }
    }

    @Test
    void a_hold_and_any_other_reason_still_refuse() {
        EnvelopeId id = sender.send(serial(bob)).id();

        revoke(serial(alice), REVOCATION_REASON_CERTIFICATE_HOLD);
        assertRefused(ProblemCode.CERTIFICATE_HELD, "on hold", () -> recipient.receive(id));

        revoke(serial(alice), REVOCATION_REASON_PRIVILEGE_WITHDRAWN);
        assertRefused(ProblemCode.CERTIFICATE_REVOKED, "privilege withdrawn", () -> recipient.receive(id));
    }

    @Test
    void a_demanded_sender_is_one_user_across_a_rekey_and_no_namesake() {
        String name = alice.wallet().name();
        EnvelopeId before = sender.send(serial(bob)).id();
        Serial later = stack.client()
                .rekey(name, RekeyOptions.defaults())
                .wallet()
                .identity()
                .serial();
        EnvelopeId after = stack.client().session(name).send(serial(bob)).id();
        String namesake = stack.name("namesake");
        stack.client().enroll(namesake, EnrollmentOptions.of("CN=" + name + ",O=Bank B"));
        EnvelopeId impostors =
                stack.client().session(namesake).send(serial(bob)).id();

        for (ExpectedSender from : List.of(
                ExpectedSender.named(name),
                ExpectedSender.of(serial(alice)),
                ExpectedSender.of(later),
                ExpectedSender.of(alice.wallet().identity().certificate()))) {
            assertThat(recipient.receive(before, from).peer().serial()).isEqualTo(serial(alice));
            assertThat(recipient.receive(after, from).peer().serial()).isEqualTo(later);
            assertRefused(ProblemCode.WRONG_SENDER, "O=Bank B", () -> recipient.receive(impostors, from));
        }
        assertThat(recipient.receive(impostors).peer().departure()).isEmpty();
    }

    @Test
    void a_hosted_user_demands_a_sender_and_learns_that_she_has_left() {
        char[] password = "password of the phone".toCharArray();
        stack.client().hostedKeys().deposit(bob.wallet().name(), password);
        HostedSession hosted = stack.client().hostedKeys().login(serial(bob), password);
        SharedKey sent = sender.send(serial(bob), CONTEXT);
        revoke(serial(alice), REVOCATION_REASON_CESSATION_OF_OPERATION);

        assertRefused(
                ProblemCode.WRONG_SENDER,
                "left unread",
                () -> hosted.decapsulate(sent.id(), serial(bob).toString()));
        assertThat(recipient.exchange(sent.id()).getAcknowledged()).isFalse();

        HostedSession.Key received =
                hosted.decapsulate(sent.id(), alice.wallet().name());
        Candidate from = received.peers().getFirst();

        assertThat(from.hasLeftAt()).isTrue();
        assertThat(from.getLeftReason()).isEqualTo(REVOCATION_REASON_CESSATION_OF_OPERATION);
        assertThat(received.context()).isEqualTo(CONTEXT);
        assertThat(received.cipher().decrypt(sent.encrypt(DATA))).isEqualTo(DATA);
    }

    @Test
    @Tag("slow")
    void the_command_writes_nothing_for_another_sender_and_says_who_has_left(@TempDir Path dir) {
        EnvelopeId id = sender.send(serial(bob), CONTEXT).id();
        revoke(serial(alice), REVOCATION_REASON_AFFILIATION_CHANGED);
        Path key = dir.resolve("key");
        String as = bob.wallet().name();
        String from = alice.wallet().name();
        Cli cli = stack.cli();

        JsonNode refusal = cli.json(1, "exchange", "receive", id, "--as", as, "--from", as, "--key-out", key);

        assertThat(refusal.required("code").stringValue()).isEqualTo("wrong-sender");
        assertThat(dir).isEmptyDirectory();
        assertThat(recipient.exchange(id).getAcknowledged()).isFalse();

        ProcessResult text = cli.run("exchange", "receive", id, "--as", as, "--from", from, "--key-out", key);
        JsonNode again = cli.json(0, "exchange", "receive", id, "--as", as, "--from", serial(alice), "--key-out", key);

        assertThat(text.exited(0).out()).contains("who has left (affiliation changed, ", CONTEXT);
        assertThat(again.at("/from/leftReason").stringValue()).isEqualTo("affiliation-changed");
        assertThat(key).hasSize(32);
    }

    private void revoke(Serial serial, RevocationReason reason) {
        stack.client().certificates().revoke(serial, reason);
        stack.client().certificates().awaitRevocationAnchored(serial);
        stack.awaitSettled();
    }

    private static void assertRefused(ProblemCode code, String message, ThrowingCallable call) {
        assertThatThrownBy(call)
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        RefusedException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo(code.text()));
    }
}

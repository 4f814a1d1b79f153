package io.pqtrust.e2e;

import static io.pqtrust.e2e.Stack.serial;
import static io.pqtrust.e2e.Timeouts.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.api.record.v1.PrekeyKind;
import io.pqtrust.client.HostedKeys;
import io.pqtrust.client.HostedSession;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.pki.x509.PrivateKeyFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A user whose keys kex-service hosts exchanges keys with one who holds his own. */
@StackTest
class HostedKeysIT {
    private static final String PASSWORD = "pässword of the phone";

    private final Stack stack;
    private final UnlockedWallet phone;
    private final UnlockedWallet bob;
    private final SharedKey beforeDeposit;
    private final HostedSession hosted;

    HostedKeysIT(Stack stack) {
        this.stack = stack;
        phone = stack.enroll("phone");
        bob = stack.enroll("bob");
        beforeDeposit = stack.session(bob).send(serial(phone));
        HostedKeys keys = stack.client(Protocol.GRPC).hostedKeys();
        keys.deposit(
                serial(phone),
                PrivateKeyFile.unencrypted(phone.identityKey()).getBytes(StandardCharsets.US_ASCII),
                phone.kemKey().encoded().reveal(),
                PASSWORD.toCharArray());
        hosted = keys.login(serial(phone), PASSWORD.toCharArray());
    }

    @Test
    void a_hosted_sender_finds_a_name_and_spends_a_prekey() {
        HostedSession.Key sent = hosted.encapsulate(bob.wallet().name(), "file 7");

        SharedKey received = stack.session(bob).receive(sent.id());

        assertThat(received.key()).isEqualTo(sent.key());
        assertThat(received.peer().serial()).isEqualTo(serial(phone));
        assertThat(received.isForwardSecret()).isTrue();
    }

    @Test
    void a_hosted_recipient_has_a_fallback_prekey_and_confirms_what_it_opens() {
        Session sender = stack.session(bob);
        SharedKey sent = sender.send(serial(phone), "file 8");

        HostedSession.Key received = hosted.decapsulate(sent.id());

        assertThat(received.key()).isEqualTo(sent.key());
        assertThat(received.peers().getFirst().getSerial())
                .isEqualTo(serial(bob).toString());
        assertThat(sent.isForwardSecret()).isTrue();
        assertThat(received.prekeyKind()).isEqualTo(PrekeyKind.PREKEY_KIND_FALLBACK);
        await("the confirmation")
                .until(() -> sender.confirmedBy(sent.id(), sent.key()).size() == 1);
        assertThat(hosted.decapsulate(sent.id())).isEqualTo(received);
    }

    @Test
    void what_cannot_be_done_says_why() {
        UnlockedWallet withdrawn = stack.enroll("withdrawn");
        stack.session(withdrawn).topUpPrekeys(0);

        assertThatThrownBy(() -> hosted.decapsulate(beforeDeposit.id())).hasMessageContaining("only your wallet holds");
        assertThatThrownBy(() -> hosted.encapsulate(serial(withdrawn).toString(), ""))
                .hasMessageContaining("no prekey");
        assertThatThrownBy(() -> hosted.encapsulate("O=Bank A", "")).hasMessageContaining("more than one user");
    }

    @Test
    @Tag("slow")
    void the_command_leaves_an_envelope_unread_if_its_file_holds_another_key(@TempDir Path dir) {
        UnlockedWallet tablet = stack.enroll("tablet");
        stack.client().hostedKeys().deposit(tablet.wallet().name(), "a plain password".toCharArray());
        Session sender = stack.session(bob);
        SharedKey first = sender.send(serial(tablet));
        SharedKey second = sender.send(serial(tablet));
        Cli cli = stack.cli().with("PQTRUST_HOSTED_PASSWORD", "a plain password");
        Path key = dir.resolve("key");

        for (int run = 0; run < 2; run++) {
            cli.json(0, "hosted", "decapsulate", first.id(), "--as", serial(tablet), "--key-out", key);
        }
        ProcessResult refused = cli.run("hosted", "decapsulate", second.id(), "--as", serial(tablet), "--key-out", key);

        assertThat(refused.exited(2).err()).contains("will not replace", "--force");
        assertThat(key).hasBinaryContent(first.key().reveal());
        assertThat(dir.toFile().list()).containsExactly("key");
        assertThat(stack.session(tablet).exchange(second.id()).getAcknowledged())
                .isFalse();
    }

    @Test
    @Tag("slow")
    void the_command_deposits_a_wallet_exchanges_a_key_and_withdraws(@TempDir Path dir) {
        String carol = stack.enroll("carol").wallet().name();
        Cli cli = stack.cli().with("PQTRUST_HOSTED_PASSWORD", "a plain password");

        assertThat(cli.run("hosted", "deposit", carol).exited(0).err()).contains("can act as a hosted user");
        String id = cli.json(
                        0,
                        "hosted",
                        "encapsulate",
                        "--from",
                        carol,
                        "--to",
                        carol,
                        "--require-forward-secrecy",
                        "--key-out",
                        dir.resolve("sent"))
                .required("id")
                .stringValue();
        cli.json(0, "hosted", "decapsulate", id, "--as", carol, "--key-out", dir.resolve("received"));
        cli.json(0, "hosted", "withdraw", carol);

        assertThat(dir.resolve("received")).hasSize(32).hasSameBinaryContentAs(dir.resolve("sent"));
        assertThat(cli.json(1, "hosted", "login", carol).required("code").stringValue())
                .isEqualTo("unknown-key");
    }
}

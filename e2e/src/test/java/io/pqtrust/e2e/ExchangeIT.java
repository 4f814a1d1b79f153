package io.pqtrust.e2e;

import static io.pqtrust.api.record.v1.PrekeyKind.PREKEY_KIND_ONE_TIME;
import static io.pqtrust.e2e.Stack.serial;
import static io.pqtrust.e2e.Timeouts.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.WatchExchangesRequest;
import io.pqtrust.api.record.v1.Envelope;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.InboxWatch;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.RekeyOptions;
import io.pqtrust.client.SendOptions;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.envelope.SealedEnvelope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Forward secrecy, groups, streams and confirmations, on a whole stack. */
@StackTest
@Tag("ledger")
class ExchangeIT {
    private final Stack stack;

    ExchangeIT(Stack stack) {
        this.stack = stack;
    }

    @Test
    void every_long_term_key_and_the_ledger_do_not_give_away_a_key_whose_prekey_is_deleted() throws Exception {
        UnlockedWallet alice = stack.enroll("alice");
        UnlockedWallet bob = stack.enroll("bob");
        Session recipient = stack.session(bob);
        SharedKey sent = stack.session(alice).send(serial(bob));
        assertThat(steal(sent, alice, bob))
                .as("while the prekey is on the disk")
                .containsExactly(sent.key());

        recipient.acknowledge(recipient.receive(sent.id()));

        assertThat(steal(sent, alice, bob)).isEmpty();
        recipient.topUpPrekeys(0);
        Session sender = stack.session(alice);
        SharedKey exposed = sender.send(
                List.of(sender.directory().find(serial(bob))),
                SendOptions.of("").allowingNoForwardSecrecy());
        recipient.acknowledge(recipient.receive(exposed.id()));
        assertThat(exposed.isForwardSecret()).isFalse();
        assertThat(steal(exposed, alice, bob)).as("sent without a prekey").containsExactly(exposed.key());
    }

    @ParameterizedTest
    @EnumSource
    void a_group_with_different_kems_hears_of_one_key_live_and_confirms_it(Protocol protocol) {
        PqTrust client = stack.client(protocol);
        Session alice = client.session(stack.enroll("alice").wallet().name());
        List<Session> group = Stream.of(Catalogue.ML_KEM_512, Catalogue.ML_KEM_1024)
                .map(kem -> client.session(stack.enroll("member", new SecurityLevel(Catalogue.ML_DSA_65, kem), client)
                        .wallet()
                        .name()))
                .toList();
        List<VerifiedUser> members = group.stream()
                .map(member -> alice.directory().find(member.wallet().identity().serial()))
                .toList();
        SharedKey earlier = alice.send(members.getFirst().serial());
        String cursor = group.getFirst().inbox().iterator().next().getCursor();

        try (InboxWatch watch = group.getFirst()
                .watch(WatchExchangesRequest.newBuilder().setCursor(cursor).build())) {
            assertThat(watch.next(Duration.ZERO)).isEmpty();
            SharedKey sent = alice.send(members, SendOptions.of("board").requiringForwardSecrecy());

            assertThat(watch.next(Timeouts.LIMIT).orElseThrow().getId())
                    .isEqualTo(sent.id().toString());
            for (Session member : group) {
                SharedKey received = member.receive(sent.id());
                assertThat(received.key()).isEqualTo(sent.key());
                member.acknowledge(received);
            }
            await("both confirmations")
                    .untilAsserted(() -> assertThat(alice.confirmedBy(sent.id(), sent.key()))
                            .extracting(VerifiedUser::serial)
                            .containsExactlyInAnyOrder(
                                    members.getFirst().serial(),
                                    members.getLast().serial()));
            assertThat(alice.confirmedBy(earlier.id(), earlier.key())).isEmpty();

            client.certificates()
                    .revoke(members.getFirst().serial(), RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
            assertThatExceptionOfType(RefusedException.class)
                    .isThrownBy(() -> watch.next(Timeouts.LIMIT))
                    .extracting(RefusedException::code)
                    .isEqualTo("certificate-revoked");
        }
    }

    @Test
    void an_envelope_opens_after_both_parties_rekey_but_not_once_its_sender_is_compromised() {
        UnlockedWallet alice = stack.enroll("alice");
        UnlockedWallet bob = stack.enroll("bob");
        SharedKey before = stack.session(alice).send(serial(bob));

        stack.client().rekey(alice.wallet().name(), RekeyOptions.defaults());
        Wallet rekeyed = stack.client()
                .rekey(bob.wallet().name(), RekeyOptions.defaults().withKem(Catalogue.ML_KEM_1024))
                .wallet();
        stack.awaitSettled();

        Session sender = stack.session(alice);
        Session recipient = stack.session(bob);
        assertThat(stack.client().ledger().verify(serial(alice)).getReason()).contains("superseded");
        SharedKey after = sender.send(rekeyed.identity().serial());
        assertThat(after.isForwardSecret()).isTrue();
        assertThat(recipient.inbox())
                .extracting(Exchange::getId)
                .containsExactly(before.id().toString(), after.id().toString());
        SharedKey received = recipient.receive(before.id());
        assertThat(received.key()).isEqualTo(before.key());
        recipient.acknowledge(received);
        await("the confirmation")
                .untilAsserted(() -> assertThat(sender.confirmedBy(before.id(), before.key()))
                        .extracting(VerifiedUser::serial)
                        .containsExactly(rekeyed.identity().serial()));

        stack.revoke(stack.client().wallets().unlock(alice.wallet().name()));
        assertThatExceptionOfType(RefusedException.class)
                .isThrownBy(() -> recipient.receive(after.id()))
                .withMessageContaining("key compromise");
    }

    @Test
    @Tag("slow")
    void a_flood_from_one_sender_gets_its_share_and_leaves_the_rest_to_others() throws Exception {
        Session mallory = stack.session(stack.enroll("mallory"));
        Session alice = stack.session(stack.enroll("alice"));
        UnlockedWallet bob = stack.enroll("bob");
        List<SharedKey> flood = new ArrayList<>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Callable<SharedKey> send = () -> mallory.send(serial(bob));
            for (Future<SharedKey> sent : threads.invokeAll(Collections.nCopies(12, send))) {
                flood.add(sent.get());
            }
        }

        assertThat(flood.stream()
                        .filter(sent -> sent.prekeyKind() == PREKEY_KIND_ONE_TIME)
                        .map(sent -> onLedger(sent).getEntries(0).getPrekeyId()))
                .hasSize(2)
                .doesNotHaveDuplicates();
        assertThat(flood).allMatch(SharedKey::isForwardSecret);
        assertThat(alice.send(serial(bob)).prekeyKind()).isEqualTo(PREKEY_KIND_ONE_TIME);
        Session recipient = stack.session(bob);
        assertThat(flood)
                .allSatisfy(
                        sent -> assertThat(recipient.receive(sent.id()).key()).isEqualTo(sent.key()));
        stack.awaitSettled();
        assertThat(mallory.send(serial(bob)).prekeyKind())
                .as("after the top-up that receiving made")
                .isEqualTo(PREKEY_KIND_ONE_TIME);
    }

    @Test
    @Tag("slow")
    void the_commands_serve_a_group_and_a_second_receive_loses_nothing(@TempDir Path dir) throws IOException {
        String alice = stack.enroll("alice").wallet().name();
        String bob = stack.enroll("bob").wallet().name();
        String carol = stack.enroll("carol").wallet().name();
        Cli cli = stack.cli();
        Path sent = dir.resolve("sent.key");
        Path received = dir.resolve("received.key");
        Path other = Files.write(dir.resolve("other.key"), new byte[32]);
        assertThat(cli.json(0, "exchange", "prekeys", "--as", carol, "--stock", 0)
                        .at("/available")
                        .intValue())
                .isZero();

        assertThat(cli.json(1, "exchange", "send", "--from", alice, "--to", bob, "--to", carol, "--key-out", sent)
                        .toString())
                .contains("no-prekey", "--allow-no-forward-secrecy");
        ProcessResult send = cli.run(
                "exchange",
                "send",
                "--from",
                alice,
                "--to",
                bob,
                "--to",
                carol,
                "--key-out",
                sent,
                "--lifetime",
                "2h",
                "--allow-no-forward-secrecy",
                "--json");
        String id = send.json(0).at("/id").stringValue();
        assertThat(send.json(0).at("/prekeyKind").stringValue()).isEqualTo("none");
        assertThat(send.err()).contains(carol, "no forward secrecy").doesNotContain("CN=" + bob);
        assertThat(cli.json(0, "exchange", "watch", "--as", bob, "--limit", 1)
                        .at("/id")
                        .stringValue())
                .isEqualTo(id);

        cli.json(0, "exchange", "receive", id, "--as", bob, "--key-out", received);
        cli.json(0, "exchange", "receive", id, "--as", bob, "--key-out", received);
        assertThat(cli.json(2, "exchange", "receive", id, "--as", bob, "--key-out", other)
                        .at("/code")
                        .stringValue())
                .isEqualTo("file-exists");
        assertThat(cli.json(1, "exchange", "receive", id, "--as", bob, "--key-out", other, "--force")
                        .at("/code")
                        .stringValue())
                .isEqualTo("prekey-deleted");

        assertThat(received).hasSameBinaryContentAs(sent);
        assertThat(other).hasBinaryContent(new byte[32]);
        assertThat(cli.json(0, "exchange", "list", "--as", bob, "--waiting").at("/exchanges"))
                .isEmpty();
        stack.awaitSettled();
        assertThat(cli.json(0, "exchange", "status", id, "--as", alice, "--key", sent)
                        .at("/confirmedBy")
                        .findValuesAsString("subject"))
                .singleElement()
                .asString()
                .contains(bob);
    }

    /** Takes the users' long-term keys, whatever prekeys are on their disks now, and the envelope from the ledger. */
    private Set<Secret> steal(SharedKey sent, UnlockedWallet... users) throws Exception {
        List<PrivateKey> keys = new ArrayList<>();
        for (UnlockedWallet user : users) {
            keys.addAll(List.of(user.identityKey(), user.kemKey()));
            keys.addAll(StoredPrekeys.of(user).values());
        }
        return new EnvelopeAttacker(sent.peer().consortium(), keys).recover(onLedger(sent));
    }

    private Envelope onLedger(SharedKey sent) {
        return SealedEnvelope.of(stack.client().ledger().envelope(sent.id())).content();
    }
}

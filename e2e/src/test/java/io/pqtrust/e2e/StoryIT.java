package io.pqtrust.e2e;

import static io.pqtrust.e2e.Stack.serial;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.ledger.v1.LedgerKind;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Enrol, anchor, log in, exchange a key and revoke, through the SDK. */
@StackTest
@Tag("ledger")
class StoryIT {
    private final Stack stack;

    StoryIT(Stack stack) {
        this.stack = stack;
    }

    static Stream<Arguments> everyProtocolAndLevel() {
        return Stream.of(Protocol.values())
                .flatMap(protocol -> SecurityLevel.all().stream().map(level -> Arguments.of(protocol, level)));
    }

    @ParameterizedTest
    @MethodSource("everyProtocolAndLevel")
    void two_users_agree_on_a_key_until_one_is_revoked(Protocol protocol, SecurityLevel level) {
        PqTrust client = stack.client(protocol);
        UnlockedWallet alice = stack.enroll("alice", level, client);
        UnlockedWallet bob = stack.enroll("bob", level, client);
        for (UnlockedWallet user : List.of(alice, bob)) {
            assertAnchored(client, user.wallet().identity(), level.signature());
            assertAnchored(client, user.wallet().kem(), level.kem());
        }

        Session sender = client.session(alice.wallet().name());
        Session recipient = client.session(bob.wallet().name());
        assertThat(sender.login().expiresAt()).isInTheFuture();
        assertThat(sender.directory().find(serial(bob)).kem())
                .contains(bob.wallet().kem().certificate());

        SharedKey sent = sender.send(serial(bob), "payment run");
        SharedKey received = recipient.receive(sent.id());
        assertThat(received.key().reveal()).hasSize(32).isEqualTo(sent.key().reveal());
        assertThat(received.peer().serial()).isEqualTo(serial(alice));
        assertThat(received.context()).isEqualTo("payment run");
        assertThat(received.anchor().getTxId())
                .isNotEmpty()
                .isEqualTo(sent.anchor().getTxId());
        assertThat(SealedEnvelope.of(client.ledger().envelope(sent.id())).commitsTo(sent.key()))
                .isTrue();
        assertThat(sent.isForwardSecret()).isTrue();

        client.certificates().revoke(serial(bob), RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
        client.certificates().awaitRevocationAnchored(serial(bob));
        stack.awaitSettled();
        assertRefusedAsRevoked(() -> sender.send(serial(bob)), bob);
        assertRefusedAsRevoked(recipient::login, bob);
        assertRevokedEverywhere(client, serial(bob));
        assertRevokedEverywhere(client, bob.wallet().kem().serial());
        assertThat(client.ledger().verify(serial(alice)).getValid()).isTrue();
    }

    @Test
    void a_pair_at_different_levels_exchanges_many_keys_both_ways() {
        UnlockedWallet alice = stack.enroll("alice", SecurityLevel.all().getFirst(), stack.client());
        UnlockedWallet bob = stack.enroll("bob", SecurityLevel.all().getLast(), stack.client());

        SharedKey first = stack.session(alice).send(serial(bob));
        SharedKey reply = stack.session(bob).send(serial(alice));
        SharedKey second = stack.session(alice).send(serial(bob));

        assertThat(List.of(first.key(), reply.key(), second.key())).doesNotHaveDuplicates();
        assertThat(stack.session(bob).receive(first.id()).key()).isEqualTo(first.key());
        assertThat(stack.session(bob).receive(second.id()).key()).isEqualTo(second.key());
        assertThat(stack.session(alice).receive(reply.id()).key()).isEqualTo(reply.key());
        assertThat(stack.session(bob).inbox())
                .extracting(Exchange::getId)
                .containsExactly(first.id().toString(), second.id().toString());
    }

    @Test
    void the_ledger_is_the_one_that_the_run_asked_for() {
        assertThat(stack.client().ledger().status().getKind())
                .isEqualTo(stack.isOnFabric() ? LedgerKind.LEDGER_KIND_FABRIC : LedgerKind.LEDGER_KIND_LOCAL);
    }

    private static void assertAnchored(PqTrust client, CertificateChain credential, Algorithm algorithm) {
        Anchor anchor = client.certificates().get(credential.serial()).getAnchor();
        assertThat(anchor.getState()).isEqualTo(AnchorState.ANCHOR_STATE_ANCHORED);
        assertThat(anchor.getTxId()).isNotEmpty();
        assertThat(credential.certificate().publicKey().algorithm()).isEqualTo(algorithm);
        assertThat(client.ledger().certificate(credential.serial()).getPem())
                .startsWith(credential.certificate().pem());
        assertThat(client.ledger().verify(credential.serial()).getValid()).isTrue();
    }

    private static void assertRefusedAsRevoked(ThrowingCallable call, UnlockedWallet revoked) {
        assertThatExceptionOfType(RefusedException.class)
                .isThrownBy(call)
                .withMessageContainingAll(serial(revoked).toString(), "revoked", "key compromise")
                .extracting(RefusedException::code)
                .isEqualTo("certificate-revoked");
    }

    private static void assertRevokedEverywhere(PqTrust client, Serial serial) {
        assertThat(client.certificates().get(serial).getStatus())
                .isEqualTo(CertificateStatus.CERTIFICATE_STATUS_REVOKED);
        assertThat(List.of(client.certificates().verify(serial), client.ledger().verify(serial)))
                .allSatisfy(verdict -> {
                    assertThat(verdict.getValid()).isFalse();
                    assertThat(verdict.getCode()).isEqualTo("certificate-revoked");
                });
    }
}

package io.pqtrust.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.handshake.v1.HandshakeMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HandshakeTest extends ScriptedTest {
    private Session alice;
    private Session bob;
    private Session mallory;
    private VerifiedUser expected;

    @BeforeEach
    void enrol() throws IOException {
        Path trust = Files.writeString(home.resolve("trust.pem"), services.consortium.trustListFile());
        PqTrust client = services.client(settings().trust(trust));
        Stream.of("alice", "bob", "mallory").forEach(name -> client.enroll(name, EnrollmentOptions.of("CN=" + name)));
        alice = client.session("alice");
        bob = client.session("bob");
        mallory = client.session("mallory");
        expected = alice.directory().find("bob");
    }

    private Handshake.Initiator initiate() {
        return alice.handshake("payments").initiate(expected);
    }

    private static Handshake.Responder respond(Session user, byte[] hello) {
        return user.handshake("payments").respond(hello);
    }

    @Test
    void each_learns_who_the_other_is_and_both_get_one_key() {
        Handshake.Initiator first = initiate();
        Handshake.Responder second = respond(bob, first.hello());

        AuthenticatedPeer isBob = first.finish(second.reply());
        AuthenticatedPeer isAlice = second.finish(first.proof());

        assertThat(isBob.user().subject()).hasToString("CN=bob");
        assertThat(isAlice.user().subject()).hasToString("CN=alice");
        assertThat(isAlice.key()).isEqualTo(isBob.key());
    }

    @Test
    void no_message_of_one_handshake_finishes_another_or_the_same_twice() {
        Handshake.Initiator first = initiate();
        Handshake.Responder second = respond(bob, first.hello());
        first.finish(second.reply());
        second.finish(first.proof());

        assertFails(() -> respond(bob, first.hello()).finish(first.proof()), "challenge-failed", "CN=alice");
        assertFails(() -> initiate().finish(second.reply()), "challenge-failed", "CN=bob");
        assertFails(() -> second.finish(first.proof()), "unknown-challenge", "finished");
        assertFails(() -> respond(bob, first.proof()), "malformed-record", "needs a HELLO");
    }

    @Test
    void another_user_cannot_answer_or_take_the_hello_over() throws IOException {
        Handshake.Initiator answered = initiate();
        Handshake.Initiator relayed = initiate();
        HandshakeMessage.Builder stolen = HandshakeMessage.parseFrom(relayed.hello()).toBuilder();
        stolen.getHelloBuilder().setSerial(mallory.wallet().identity().serial().toString());

        assertFails(() -> answered.finish(respond(mallory, answered.hello()).reply()), "untrusted", "CN=mallory");
        assertFails(
                () -> relayed.finish(respond(bob, stolen.build().toByteArray()).reply()), "challenge-failed", "CN=bob");
    }

    @Test
    void a_handshake_for_one_application_does_not_serve_another() {
        Handshake.Initiator first = initiate();

        assertFails(
                () -> first.finish(bob.handshake("chat").respond(first.hello()).reply()),
                "challenge-failed",
                "same context");
    }

    @Test
    void a_revoked_user_is_refused_on_either_side() {
        Handshake.Initiator first = initiate();
        byte[] reply = respond(bob, first.hello()).reply();
        Stream.of(alice, bob)
                .forEach(user -> services.consortium
                        .issuer()
                        .revoke(services.issued.get(user.wallet().identity().serial())));

        assertFails(() -> first.finish(reply), "untrusted", "not revoked");
        assertFails(() -> respond(bob, first.hello()), "untrusted", "not revoked");
    }
}

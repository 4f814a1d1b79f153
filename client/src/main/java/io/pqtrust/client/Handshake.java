package io.pqtrust.client;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.client.handshake.v1.HandshakeMessage;
import io.pqtrust.client.handshake.v1.Hello;
import io.pqtrust.client.handshake.v1.Proof;
import io.pqtrust.client.handshake.v1.Reply;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.Encapsulation;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.x509.Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Two users authenticate each other in three messages, which the application carries. kex-service is asked only for
 * certificates and their status, and nothing reaches the ledger.
 *
 * <pre>{@code
 * Handshake.Initiator first = alice.handshake("payments").initiate(alice.directory().find("CN=Bob,O=Bank B"));
 * Handshake.Responder second = bob.handshake("payments").respond(first.hello());
 * AuthenticatedPeer isBob = first.finish(second.reply());
 * AuthenticatedPeer isAlice = second.finish(first.proof());
 * }</pre>
 */
public final class Handshake {
    private static final Duration LIFETIME = Duration.ofMinutes(2);

    /** Room for the largest signature in the catalogue, twice over. */
    private static final int MAX_MESSAGE_BYTES = 128 << 10;

    private static final String INITIATOR = "initiator";
    private static final String RESPONDER = "responder";

    private final UnlockedWallet user;
    private final Directory directory;
    private final String context;
    private final Clock clock;

    Handshake(UnlockedWallet user, Directory directory, String context, Clock clock) {
        this.user = user;
        this.directory = directory;
        this.context = context;
        this.clock = clock;
    }

    /** Starts a handshake that only this user can complete. */
    public Initiator initiate(VerifiedUser expected) {
        Arguments.required(expected, "expected");
        return new Initiator(expected);
    }

    /** Answers any user's hello. Who it is from is known only once {@link Responder#finish} returns. */
    public Responder respond(byte[] hello) {
        Arguments.required(hello, "hello");
        return RefusedException.checking(
                () -> new Responder(read(hello, HandshakeMessage.StepCase.HELLO).getHello()));
    }

    /** The side that speaks first. It can be finished once, within two minutes. */
    public final class Initiator {
        private final VerifiedUser expected;
        private final Attempt turn = new Attempt();
        private final PrivateKey ephemeral = PrivateKey.generate(Catalogue.ML_KEM_768);
        private volatile @Nullable Proof proof;

        private Initiator(VerifiedUser expected) {
            this.expected = expected;
        }

        /** The first message. */
        public byte[] hello() {
            return write(HandshakeMessage.newBuilder()
                    .setHello(Hello.newBuilder()
                            .setSerial(own().serial().toString())
                            .setIssuerKeyHash(user.wallet().identity().ref().issuerKeyHash())
                            .setEphemeralKey(
                                    ByteString.copyFrom(ephemeral.publicKey().encoded()))));
        }

        /** Verifies the second message. The other side still needs the {@link #proof}. */
        public AuthenticatedPeer finish(byte[] message) {
            Arguments.required(message, "message");
            turn.take();
            return RefusedException.checking(() -> {
                Reply reply = read(message, HandshakeMessage.StepCase.REPLY).getReply();
                VerifiedUser peer = directory.holder(CertificateQuery.of(reply.getSerial(), reply.getIssuerKeyHash()));
                if (!peer.isSameUserAs(expected)) {
                    throw new RefusedException(
                            ProblemCode.UNTRUSTED, "the reply is from " + peer + ", not from " + expected);
                }
                byte[] ciphertext = reply.getCiphertext().toByteArray();
                byte[] transcript = transcript(peer, own(), peer.identity(), ephemeral.publicKey(), ciphertext);
                requireSigned(peer, RESPONDER, transcript, reply.getSignature());
                Secret key = key(ephemeral.decapsulate(ciphertext), transcript);
                proof = Proof.newBuilder()
                        .setSignature(sign(peer, INITIATOR, transcript))
                        .build();
                return new AuthenticatedPeer(peer, key);
            });
        }

        /** The third message, which exists once {@link #finish} has returned. */
        public byte[] proof() {
            Proof signed = proof;
            if (signed == null) {
                throw Arguments.invalid("there is no proof until the reply has been verified");
            }
            return write(HandshakeMessage.newBuilder().setProof(signed));
        }
    }

    /** The side that answers. It can be finished once, within two minutes. */
    public final class Responder {
        private final Attempt turn = new Attempt();
        private final VerifiedUser claimed;
        private final byte[] transcript;
        private final Secret key;
        private final Reply reply;

        private Responder(Hello hello) {
            PublicKey ephemeral = PublicKey.decode(hello.getEphemeralKey().toByteArray());
            if (!ephemeral.algorithm().equals(Catalogue.ML_KEM_768)) {
                throw new RefusedException(
                        ProblemCode.UNSUPPORTED_ALGORITHM, "a handshake uses ML-KEM-768, not " + ephemeral.algorithm());
            }
            claimed = directory.holder(CertificateQuery.of(hello.getSerial(), hello.getIssuerKeyHash()));
            Encapsulation shared = ephemeral.encapsulate();
            transcript = transcript(claimed, claimed.identity(), own(), ephemeral, shared.ciphertext());
            key = key(shared.secret(), transcript);
            reply = Reply.newBuilder()
                    .setSerial(own().serial().toString())
                    .setIssuerKeyHash(user.wallet().identity().ref().issuerKeyHash())
                    .setCiphertext(ByteString.copyFrom(shared.ciphertext()))
                    .setSignature(sign(claimed, RESPONDER, transcript))
                    .build();
        }

        /** The second message. */
        public byte[] reply() {
            return write(HandshakeMessage.newBuilder().setReply(reply));
        }

        /** Verifies the third message. Whether the user is one whom you admit is for you to check. */
        public AuthenticatedPeer finish(byte[] proof) {
            Arguments.required(proof, "proof");
            turn.take();
            return RefusedException.checking(() -> {
                requireSigned(
                        claimed,
                        INITIATOR,
                        transcript,
                        read(proof, HandshakeMessage.StepCase.PROOF).getProof().getSignature());
                return new AuthenticatedPeer(claimed, key);
            });
        }
    }

    /** Allows one attempt, and only while the certificate status that was looked up is still fresh. */
    private final class Attempt {
        private final Instant start = clock.instant();
        private final AtomicBoolean taken = new AtomicBoolean();

        void take() {
            if (taken.getAndSet(true)
                    || Duration.between(start, clock.instant()).abs().compareTo(LIFETIME) > 0) {
                throw new RefusedException(
                        ProblemCode.UNKNOWN_CHALLENGE, "this handshake is finished or expired; start another");
            }
        }
    }

    private Certificate own() {
        return user.wallet().identity().certificate();
    }

    /** The new key and the new ciphertext are each side's nonce. */
    private byte[] transcript(
            VerifiedUser peer, Certificate initiator, Certificate responder, PublicKey ephemeral, byte[] ciphertext) {
        return Transcript.of("handshake transcript")
                .add(peer.consortium())
                .add(context)
                .add(initiator.hash())
                .add(responder.hash())
                .add(ephemeral.encoded())
                .add(ciphertext)
                .hash();
    }

    private static Secret key(Secret shared, byte[] transcript) {
        return shared.derive(Transcript.of("handshake key").add(transcript));
    }

    private ByteString sign(VerifiedUser peer, String role, byte[] transcript) {
        return ByteString.copyFrom(user.identityKey().sign(signed(peer, role, transcript)));
    }

    private static void requireSigned(VerifiedUser peer, String role, byte[] transcript, ByteString signature) {
        if (!peer.identity().publicKey().verifies(signed(peer, role, transcript), signature.toByteArray())) {
            throw new RefusedException(
                    ProblemCode.CHALLENGE_FAILED,
                    "the signature is not that of " + peer
                            + " on this handshake; check that both state the same context");
        }
    }

    private static byte[] signed(VerifiedUser peer, String role, byte[] transcript) {
        return Purpose.HANDSHAKE.message(
                peer.consortium(),
                ByteString.copyFrom(Transcript.of(role).add(transcript).bytes()));
    }

    private static byte[] write(HandshakeMessage.Builder message) {
        return message.setVersion(Purpose.VERSION).build().toByteArray();
    }

    private static HandshakeMessage read(byte[] bytes, HandshakeMessage.StepCase step) {
        if (bytes.length > MAX_MESSAGE_BYTES) {
            throw new RefusedException(
                    ProblemCode.TOO_LARGE, "a handshake's message may have " + MAX_MESSAGE_BYTES + " bytes");
        }
        HandshakeMessage message =
                Records.parse(HandshakeMessage.parser(), ByteString.copyFrom(bytes), "handshake's message");
        Purpose.HANDSHAKE.requireKnown(message.getVersion());
        if (message.getStepCase() != step) {
            throw new RefusedException(
                    ProblemCode.MALFORMED_RECORD,
                    "the handshake needs a " + step + " here, and got " + message.getStepCase());
        }
        return message;
    }
}

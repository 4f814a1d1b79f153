package io.pqtrust.client;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.api.kex.v1.DecapsulateRequest;
import io.pqtrust.api.kex.v1.EncapsulateRequest;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.kex.v1.GetExchangeRequest;
import io.pqtrust.api.kex.v1.HostedKey;
import io.pqtrust.api.kex.v1.KeyServiceGrpc;
import io.pqtrust.api.kex.v1.ListSentExchangesRequest;
import io.pqtrust.api.kex.v1.ListSentExchangesResponse;
import io.pqtrust.api.kex.v1.WithdrawKeysRequest;
import io.pqtrust.api.record.v1.PrekeyKind;
import io.pqtrust.client.internal.Pages;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.x509.Serial;
import java.util.List;

/**
 * The operations of a user with {@link HostedKeys}, for as long as one token lasts. The SDK verifies none of
 * kex-service's answers.
 */
public final class HostedSession {
    /**
     * An exchanged key, which kex-service has seen too.
     *
     * @param peers the recipients of a key that was sent, or the sender of one that was received, who may have left since
     * @param unreachedDevices the recipients' devices that were left out, because they have no prekey
     */
    public record Key(
            EnvelopeId id,
            Secret key,
            List<Candidate> peers,
            String context,
            boolean forwardSecret,
            PrekeyKind prekeyKind,
            List<Candidate> unreachedDevices) {
        /** With a one-time prekey, or none. */
        public Key(EnvelopeId id, Secret key, List<Candidate> peers, String context, boolean forwardSecret) {
            this(
                    id,
                    key,
                    peers,
                    context,
                    forwardSecret,
                    forwardSecret ? PrekeyKind.PREKEY_KIND_ONE_TIME : PrekeyKind.PREKEY_KIND_NONE,
                    List.of());
        }

        /** Encrypts and decrypts here, as {@link SharedKey} does at the other end. */
        public DataCipher cipher() {
            return DataCipher.of(key);
        }

        @Override
        public String toString() {
            return "the key of envelope " + id;
        }
    }

    private final Connection kex;
    private final CertificateQuery identity;
    private final LoginToken token;

    HostedSession(Connection kex, CertificateQuery identity, LoginToken token) {
        this.kex = kex;
        this.identity = identity;
        this.token = token;
    }

    public LoginToken token() {
        return token;
    }

    /** The serial of the identity certificate that the user is logged in with. */
    public Serial serial() {
        return identity.serial();
    }

    /** What this user has sent, newest first, as {@link Session#sent()} lists it. */
    public Iterable<Exchange> sent() {
        return Pages.of(
                cursor -> call(
                        ExchangeServiceGrpc.getListSentExchangesMethod(),
                        ListSentExchangesRequest.newBuilder().setCursor(cursor).build()),
                ListSentExchangesResponse::getExchangesList,
                ListSentExchangesResponse::getNextCursor);
    }

    /** Sends a new key to one user, by serial or name, and returns once it is anchored. */
    public Key encapsulate(String recipient, String context) {
        Arguments.required(recipient, "recipient");
        Arguments.required(context, "context");
        return encapsulate(EncapsulateRequest.newBuilder()
                .addTo(recipient)
                .setContext(context)
                .build());
    }

    /** Sends a new key to several users, or with options such as allowing a recipient who has no prekey. */
    public Key encapsulate(EncapsulateRequest request) {
        Arguments.required(request, "request");
        return key(call(KeyServiceGrpc.getEncapsulateMethod(), request));
    }

    /** Opens an envelope, and confirms it to its sender. Check who the peer is before use. */
    public Key decapsulate(EnvelopeId id) {
        Arguments.required(id, "id");
        return decapsulate(DecapsulateRequest.newBuilder().setId(id.toString()));
    }

    /**
     * Opens an envelope, but refuses with {@code wrong-sender}, and confirms nothing, unless this user sent it.
     *
     * @param from a name, or the serial of any identity of the user, who may have left
     */
    public Key decapsulate(EnvelopeId id, String from) {
        Arguments.required(id, "id");
        Arguments.required(from, "from");
        if (from.isBlank()) {
            throw new RefusedException(ProblemCode.INVALID_REQUEST, "the sender's name or serial is empty");
        }
        return decapsulate(DecapsulateRequest.newBuilder().setId(id.toString()).setFrom(from));
    }

    private Key decapsulate(DecapsulateRequest.Builder request) {
        return key(call(KeyServiceGrpc.getDecapsulateMethod(), request.build()));
    }

    /** Whether a stored key is this envelope's. The key is not sent, and the envelope is neither opened nor confirmed. */
    public boolean isKeyOf(EnvelopeId id, Secret stored) {
        Arguments.required(id, "id");
        Arguments.required(stored, "stored");
        Exchange exchange = call(
                ExchangeServiceGrpc.getGetExchangeMethod(),
                GetExchangeRequest.newBuilder().setId(id.toString()).build());
        return RefusedException.checking(
                () -> SealedEnvelope.of(exchange.getEnvelope()).commitsTo(stored));
    }

    /** Deletes the deposit, which ends this session. The keys are not given back. */
    public void withdraw() {
        call(
                KeyServiceGrpc.getWithdrawKeysMethod(),
                WithdrawKeysRequest.newBuilder()
                        .setSerial(identity.serial().toString())
                        .setIssuerKeyHash(identity.issuerKeyHash())
                        .build());
    }

    private <Q extends Message, R extends Message> R call(MethodDescriptor<Q, R> method, Q request) {
        return kex.call(method, request, token.value(), Connection.newIdempotencyKey());
    }

    private static Key key(HostedKey answer) {
        return new Key(
                RefusedException.checking(() -> EnvelopeId.parse(answer.getId())),
                Secret.of(answer.getKey().toByteArray()),
                answer.getPeersList(),
                answer.getContext(),
                answer.getForwardSecret(),
                answer.getPrekeyKind(),
                answer.getUnreachedDevicesList());
    }
}

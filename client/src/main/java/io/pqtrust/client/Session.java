package io.pqtrust.client;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.CreateExchangeRequest;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.kex.v1.GetExchangeRequest;
import io.pqtrust.api.kex.v1.ListExchangesRequest;
import io.pqtrust.api.kex.v1.ListExchangesResponse;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one user does at kex-service. It logs in by itself when it needs to, and is safe to share between threads. */
public final class Session {
    private final UnlockedWallet user;
    private final UserConnection kex;
    private final Settings settings;
    private volatile @Nullable PinnedTrust trust;

    Session(UnlockedWallet user, Connection kex, Settings settings) {
        this.user = user;
        this.kex = new UserConnection(kex, user, settings);
        this.settings = settings;
    }

    public Wallet wallet() {
        return user.wallet();
    }

    /** Gets a new token for kex-service itself. */
    public LoginToken login() {
        return login(settings.audience());
    }

    /** Gets a token that is good only for the application of that name. */
    public LoginToken login(String audience) {
        return kex.login(audience);
    }

    /** Looks a user up by identity serial, and verifies the chains, their binding and their status. */
    public VerifiedUser find(Serial identity) {
        return trust().verify(identity, kex.user(identity));
    }

    /** Looks users up by name, and checks their tokens, as this user. */
    public Directory directory() {
        return new Directory(kex::call, this::trust);
    }

    /** Authenticates with another user directly. Both must state the same context, such as the application's name. */
    public Handshake handshake(String context) {
        return new Handshake(user, directory(), context, settings.clock());
    }

    /** Sends a key with no context. */
    public SharedKey send(Serial recipient) {
        return send(recipient, "");
    }

    /**
     * Verifies the recipient, draws a key and sends it. Returns only once the envelope is anchored.
     *
     * @param context what the key is for; every member of the consortium can read it, for good
     * @throws NotAnchoredException if the time runs out, in which case the key is withheld: send another
     */
    public SharedKey send(Serial recipient, String context) {
        return send(find(recipient), context);
    }

    /** The same, to the holder of this very identity certificate: another CA could repeat its serial, but not it. */
    public SharedKey send(Certificate recipient, String context) {
        VerifiedUser peer = find(recipient.serial());
        if (!peer.identity().equals(recipient)) {
            throw new RefusedException(
                    ProblemCode.UNTRUSTED,
                    "the service gave another certificate with the serial " + recipient.serial() + ", from "
                            + peer.identity().issuer());
        }
        return send(peer, context);
    }

    private SharedKey send(VerifiedUser peer, String context) {
        Secret key = Secret.random();
        SealedEnvelope envelope = RefusedException.checking(() -> SealedEnvelope.seal(
                peer.consortium(),
                registration(wallet().identity().chain()),
                user.identityKey(),
                List.of(peer.recipient()),
                key,
                context,
                settings.clock().instant()));
        kex.call(
                ExchangeServiceGrpc.getCreateExchangeMethod(),
                CreateExchangeRequest.newBuilder()
                        .setEnvelope(envelope.signed())
                        .build());
        Exchange anchored = awaitAnchored(envelope.id());
        if (!anchored.getEnvelope().getPayload().equals(envelope.signed().getPayload())) {
            throw new RefusedException(
                    ProblemCode.ALREADY_EXISTS,
                    "another envelope took the id " + envelope.id() + " on the ledger; send again");
        }
        return new SharedKey(envelope.id(), key, peer, context, envelope.time(), anchored.getAnchor());
    }

    /** Fetches an envelope, verifies its sender and its signature, and opens it. Check who the peer is before use. */
    public SharedKey receive(EnvelopeId id) {
        trust();
        Exchange fetched = fetch(id);
        Exchange exchange =
                fetched.getAnchor().getState() == AnchorState.ANCHOR_STATE_ANCHORED ? fetched : awaitAnchored(id);
        return RefusedException.checking(() -> {
            SealedEnvelope envelope = SealedEnvelope.of(exchange.getEnvelope());
            if (!envelope.id().equals(id)) {
                throw new RefusedException(
                        ProblemCode.UNTRUSTED, "the service gave envelope " + envelope.id() + " in place of " + id);
            }
            VerifiedUser sender = find(envelope.sender().serial());
            Credential own = addressee(envelope);
            Secret key = envelope.open(sender.consortium(), sender.identity(), own.certificate(), user.keyOf(own));
            return new SharedKey(
                    id, key, sender, envelope.content().getContext(), envelope.time(), exchange.getAnchor());
        });
    }

    /** The envelopes sent to this user, in ledger order. They are the service's word until {@link #receive}d. */
    public Iterable<Exchange> inbox() {
        return Pages.of(
                cursor -> inbox(
                        ListExchangesRequest.newBuilder().setCursor(cursor).build()),
                ListExchangesResponse::getExchangesList,
                ListExchangesResponse::getNextCursor);
    }

    /** One page of the inbox. */
    public ListExchangesResponse inbox(ListExchangesRequest page) {
        return kex.call(ExchangeServiceGrpc.getListExchangesMethod(), page);
    }

    private Exchange fetch(EnvelopeId id) {
        return kex.call(
                ExchangeServiceGrpc.getGetExchangeMethod(),
                GetExchangeRequest.newBuilder().setId(id.toString()).build());
    }

    private Exchange awaitAnchored(EnvelopeId id) {
        return new Anchoring(settings.anchorTimeout()).await("envelope", id, () -> fetch(id), Exchange::getAnchor);
    }

    private Credential addressee(SealedEnvelope envelope) {
        return wallet().kems().stream()
                .filter(kem -> envelope.content().getEntriesList().stream()
                        .anyMatch(entry -> entry.getCertificateHash()
                                .equals(ByteString.copyFrom(kem.certificate().hash()))))
                .findFirst()
                .orElseThrow(() -> new RefusedException(
                        ProblemCode.NOT_A_PARTY,
                        "envelope " + envelope.id() + " is not addressed to " + wallet().name()));
    }

    private static Registration registration(List<Certificate> chain) {
        return chain.size() == 1
                ? Registration.root(chain.get(0))
                : registration(chain.subList(1, chain.size())).child(chain.get(0));
    }

    /** Read on first use, since logging in and listing need none. */
    private PinnedTrust trust() {
        PinnedTrust pinned = trust;
        if (pinned == null) {
            pinned = PinnedTrust.read(settings);
            trust = pinned;
        }
        return pinned;
    }
}

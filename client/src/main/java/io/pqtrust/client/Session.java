package io.pqtrust.client;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.kex.v1.GetExchangeRequest;
import io.pqtrust.api.kex.v1.ListExchangesRequest;
import io.pqtrust.api.kex.v1.ListExchangesResponse;
import io.pqtrust.api.kex.v1.ListSentExchangesRequest;
import io.pqtrust.api.kex.v1.ListSentExchangesResponse;
import io.pqtrust.api.kex.v1.PrekeyStock;
import io.pqtrust.api.kex.v1.WatchExchangesRequest;
import io.pqtrust.client.internal.Pages;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.enrollment.AutomaticRenewal;
import io.pqtrust.client.internal.prekeys.PrekeyReplenisher;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.client.internal.transport.UserConnection;
import io.pqtrust.client.internal.trust.PinnedTrust;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one user does at kex-service. It logs in by itself when it needs to, renews the wallet's certificates in the last
 * third of their validity even while it is idle, and is safe to share between threads.
 */
public final class Session {
    private static final System.Logger LOG = System.getLogger(Session.class.getName());

    /** All that belongs to one pair of certificates, so that a renewal replaces it in one step. */
    private record Credentials(
            UnlockedWallet user, UserConnection kex, PrekeyReplenisher prekeys, Sender sender, Receiver receiver) {}

    final Runnable renewalCheck = this::renewOrLog;

    private final Connection kex;
    private final Settings settings;
    private final AutomaticRenewal renewal;
    private final Executor background;
    private final SendQueue sends;
    private final AtomicReference<Credentials> credentials;
    private volatile @Nullable PinnedTrust trust;
    private volatile Consumer<String> prekeyWarnings = warning -> LOG.log(Level.WARNING, warning);

    Session(
            UnlockedWallet user,
            Connection kex,
            Settings settings,
            AutomaticRenewal renewal,
            Executor background,
            SendQueue sends) {
        this.kex = kex;
        this.settings = settings;
        this.renewal = renewal;
        this.background = background;
        this.sends = sends;
        this.credentials = new AtomicReference<>(credentialsOf(renewal.reread(user)));
    }

    /** The wallet, with the certificates that are in use now. */
    public Wallet wallet() {
        return user().wallet();
    }

    /**
     * Renews the certificates if they are in the last third of their validity, and otherwise sends nothing. Every call to
     * a service does this first, but only logs a failure, since the certificates are still good. This throws it.
     *
     * @return the CA's warnings about the new certificates, such as that their validity is cut short
     */
    public List<String> renewIfDue() {
        List<String> warnings = new ArrayList<>();
        Credentials held = held();
        UnlockedWallet latest = renewal.renewIfDue(held.user(), warnings::add);
        if (!latest.equals(held.user())) {
            credentials.compareAndSet(held, credentialsOf(latest));
        }
        return List.copyOf(warnings);
    }

    /** Only the SDK calls this. */
    public UnlockedWallet user() {
        return held().user();
    }

    /**
     * Renews the certificates and tops up the prekeys if they are due. A call to a contract has no login, which
     * otherwise does that. Only the SDK calls this.
     */
    public Wallet renewedWallet() {
        Credentials caller = latest();
        caller.prekeys().afterOtherUse();
        return caller.user().wallet();
    }

    /** Gets a new token for kex-service itself. */
    public LoginToken login() {
        return login(settings.login().audience());
    }

    /** Gets a token that is good only for the application of that name. */
    public LoginToken login(String audience) {
        Arguments.required(audience, "audience");
        return withLatest(caller -> caller.kex().login(audience));
    }

    /** Looks users up and verifies them, and checks their tokens, as this user. */
    public Directory directory() {
        return new Directory(
                this::call, this::trust, wallet().identity().certificate().subject());
    }

    /** Authenticates with another user directly. Both must state the same context, such as the application's name. */
    public Handshake handshake(String context) {
        Arguments.required(context, "context");
        return new Handshake(latest().user(), directory(), context, settings.clock());
    }

    /** Seals and opens files that are signed by their sender, and forward secret. */
    public SignedFiles files() {
        return new SignedFiles(this);
    }

    /** Sends a key with no context. */
    public SharedKey send(Serial recipient) {
        return send(recipient, "");
    }

    /**
     * Verifies the recipient, draws a key and sends it to each of that user's devices. Returns only once the envelope is anchored.
     *
     * @param context what the key is for; it is encrypted, so only the recipient can read it
     * @throws RefusedException with {@code no-prekey} if the key could not have forward secrecy
     * @throws NotAnchoredException if the time runs out, in which case the key is withheld: send another
     */
    public SharedKey send(Serial recipient, String context) {
        Arguments.required(recipient, "recipient");
        Arguments.required(context, "context");
        return deliver(List.of(Directory.Target.of(recipient)), SendOptions.of(context));
    }

    /**
     * Sends a key to the holder of exactly this identity certificate. Unlike a serial, no other CA can duplicate it.
     */
    public SharedKey send(Certificate recipient, String context) {
        Arguments.required(recipient, "recipient");
        Arguments.required(context, "context");
        return deliver(List.of(Directory.Target.of(recipient)), SendOptions.of(context));
    }

    /** Sends one key to from 1 to 256 users, who may use different KEMs. Each is verified again, and all get it or none. */
    public SharedKey send(List<VerifiedUser> recipients, SendOptions options) {
        Arguments.required(recipients, "recipients");
        Arguments.required(options, "options");
        if (recipients.isEmpty() || recipients.size() > SealedEnvelope.MAX_RECIPIENTS) {
            throw new RefusedException(
                    ProblemCode.INVALID_REQUEST,
                    "a key has from 1 to " + SealedEnvelope.MAX_RECIPIENTS + " recipients");
        }
        return deliver(
                recipients.stream()
                        .map(peer -> Directory.Target.of(peer.identity()))
                        .toList(),
                options);
    }

    /** As {@link #sendAsync(List, SendOptions)}, to the user who holds this identity. */
    public PendingKey sendAsync(Serial recipient, String context) {
        Arguments.required(recipient, "recipient");
        Arguments.required(context, "context");
        return sends.submit(() -> send(recipient, context));
    }

    /**
     * Sends a key in the background, and returns at once. A client runs 32 sends at a time, so they may be anchored in any
     * order. {@link PqTrust#close} waits for them.
     *
     * @throws RefusedException with {@code overloaded} if the client has 10,000 unfinished sends. The handle reports every
     *     failure of the send itself
     */
    public PendingKey sendAsync(List<VerifiedUser> recipients, SendOptions options) {
        Arguments.required(recipients, "recipients");
        Arguments.required(options, "options");
        List<VerifiedUser> fixed = List.copyOf(recipients);
        return sends.submit(() -> send(fixed, options));
    }

    /**
     * Fetches an envelope, verifies its sender and its signature, and opens it. Check who the peer is, store the key,
     * and then {@link #acknowledge} it. Until then this can be repeated.
     */
    public SharedKey receive(EnvelopeId id) {
        Arguments.required(id, "id");
        return withLatest(caller -> caller.receiver().receive(trust(), id, Optional.empty()));
    }

    /**
     * Receives a key, but refuses with {@code wrong-sender} unless this user sent it. The envelope then stays as it
     * was.
     */
    public SharedKey receive(EnvelopeId id, ExpectedSender from) {
        Arguments.required(id, "id");
        Arguments.required(from, "from");
        return from.require(receive(id), directory());
    }

    /** As {@link #receive(EnvelopeId, Secret)}, from this user alone. */
    public SharedKey receive(EnvelopeId id, Secret stored, ExpectedSender from) {
        Arguments.required(id, "id");
        Arguments.required(stored, "stored");
        Arguments.required(from, "from");
        return from.require(receive(id, stored), directory());
    }

    /**
     * Verifies an envelope against a key that is stored already, as after a crash. It needs no prekey, so it works
     * after acknowledging too, until the envelope expires. To use a stored key, {@link DataCipher#of(Secret)} is
     * enough.
     */
    public SharedKey receive(EnvelopeId id, Secret stored) {
        Arguments.required(id, "id");
        Arguments.required(stored, "stored");
        return withLatest(caller -> caller.receiver().receive(trust(), id, Optional.of(stored)));
    }

    /**
     * Deletes the prekey of a received key, which gives it forward secrecy, and confirms it to the sender. The envelope
     * then no longer opens, so call this only once the key is safely stored. It can be repeated.
     *
     * <p>A fallback prekey goes with the last of the envelopes that used it. That call waits for the ledger to take the
     * prekey's replacement.
     */
    public void acknowledge(SharedKey received) {
        Arguments.required(received, "received");
        VaultKeys.keepIfVaultKey(this, received);
        if (FileKey.isIn(received)) {
            new FileKeys(this).keepAndAcknowledge(received);
        } else {
            acknowledgeStored(received);
        }
    }

    /** For work on the wallet's own prekeys, which makes no call. */
    Receiver receiver() {
        return held().receiver();
    }

    void acknowledgeStored(SharedKey received) {
        withLatest(caller -> {
            caller.receiver().acknowledge(received);
            return received;
        });
    }

    /** Verifies the identity that signed an envelope at that time, even if the envelope has expired. */
    VerifiedUser pastSigner(EnvelopeId id, CertificateRef signer, Instant signed) {
        return current().receiver().signer(trust(), id, signer, signed);
    }

    /** The recipients who have proved by now that they hold an envelope's key. One who cannot be verified now, being revoked or under a CA that is stale, expired or expelled, is left out. */
    public List<VerifiedUser> confirmedBy(EnvelopeId id, Secret key) {
        Arguments.required(id, "id");
        Arguments.required(key, "key");
        return withLatest(caller -> caller.receiver().confirmedBy(trust(), id, key));
    }

    /** What kex-service says of an envelope that this user sent or received, unverified: for each recipient and device, whether it is confirmed, waiting, or will never be opened. */
    public Exchange exchange(EnvelopeId id) {
        Arguments.required(id, "id");
        return call(
                ExchangeServiceGrpc.getGetExchangeMethod(),
                GetExchangeRequest.newBuilder().setId(id.toString()).build());
    }

    /** The envelopes sent to this device, in ledger order. They are unverified until {@link #receive}d. */
    public Iterable<Exchange> inbox() {
        return Pages.of(
                cursor -> inbox(
                        ListExchangesRequest.newBuilder().setCursor(cursor).build()),
                ListExchangesResponse::getExchangesList,
                ListExchangesResponse::getNextCursor);
    }

    /** One page of the inbox. */
    public ListExchangesResponse inbox(ListExchangesRequest page) {
        Arguments.required(page, "page");
        return call(ExchangeServiceGrpc.getListExchangesMethod(), page);
    }

    /**
     * The anchored envelopes that this user has sent from any device, newest first, with each recipient's state. That is
     * kex-service's word: {@link #confirmedBy} checks the proofs.
     */
    public Iterable<Exchange> sent() {
        return Pages.of(
                cursor -> sent(
                        ListSentExchangesRequest.newBuilder().setCursor(cursor).build()),
                ListSentExchangesResponse::getExchangesList,
                ListSentExchangesResponse::getNextCursor);
    }

    /** One page of what this user has sent. */
    public ListSentExchangesResponse sent(ListSentExchangesRequest page) {
        Arguments.required(page, "page");
        return call(ExchangeServiceGrpc.getListSentExchangesMethod(), page);
    }

    /** Follows the inbox live, from its start or from a cursor. */
    public InboxWatch watch(WatchExchangesRequest from) {
        Arguments.required(from, "from");
        return new InboxWatch(() -> latest().kex(), settings, from);
    }

    /**
     * Fills this user's stock of prekeys, and waits for the ledger. Enrolling, logging in and receiving do this
     * automatically.
     */
    public PrekeyStock topUpPrekeys() {
        return latest().prekeys().topUp(OptionalInt.empty());
    }

    /**
     * Fills the stock to a new size, which later top-ups keep, and a busy session raises. One sender may spend a quarter of
     * it between two top-ups.
     *
     * @param stock a multiple of 4 up to 256, and 8 at first; 0 withdraws the fallback prekey too, so that senders are
     *     refused unless they do without forward secrecy
     */
    public PrekeyStock topUpPrekeys(int stock) {
        return latest().prekeys().topUp(OptionalInt.of(stock));
    }

    /**
     * A top-up that also replaces the prekeys of another copy of the wallet, so that keys are sent to this one from now
     * on. It is the way out of {@code wallet-copied} once no other copy is in use.
     */
    public PrekeyStock replacePrekeys() {
        return latest().prekeys().replace();
    }

    /** Tells this listener, in place of the log, what upkeep of the prekeys finds, such as that the wallet was copied. */
    public void onPrekeyWarning(Consumer<String> listener) {
        Arguments.required(listener, "listener");
        prekeyWarnings = listener;
    }

    private SharedKey deliver(List<Directory.Target> recipients, SendOptions options) {
        return withLatest(caller -> caller.sender().send(directory(), recipients, options));
    }

    private <Q extends Message, R extends Message> R call(MethodDescriptor<Q, R> method, Q request) {
        return withLatest(caller -> caller.kex().call(method, request));
    }

    /** Tries again if the refusal may only mean that another process has given the wallet new certificates. */
    private <T> T withLatest(Function<Credentials, T> work) {
        Credentials used = current();
        try {
            return work.apply(used);
        } catch (RefusedException e) {
            if (!e.is(ProblemCode.NOT_A_PARTY) && !e.is(ProblemCode.CERTIFICATE_REVOKED)) {
                throw e;
            }
            reread();
            if (held().equals(used)) {
                throw e;
            }
            return work.apply(held());
        }
    }

    /** Takes up the certificates and keys that another process has added to the wallet. */
    void reread() {
        Credentials held = held();
        try {
            UnlockedWallet latest = renewal.reread(held.user());
            if (!latest.equals(held.user())) {
                credentials.compareAndSet(held, credentialsOf(latest));
            }
        } catch (WalletException e) {
            LOG.log(Level.WARNING, "The {0} is used as it was last read: {1}", wallet(), e.getMessage());
        }
    }

    /** For work that is rare, or that cannot be tried again. */
    private Credentials latest() {
        reread();
        return current();
    }

    private Credentials current() {
        renewOrLog();
        return held();
    }

    private void renewOrLog() {
        try {
            renewIfDue().forEach(warning -> LOG.log(Level.WARNING, "The {0} was renewed, but {1}", wallet(), warning));
        } catch (PqTrustException e) {
            LOG.log(Level.WARNING, "The {0} is due for renewal, which failed: {1}", wallet(), e.getMessage());
        }
    }

    private Credentials held() {
        return requireNonNull(credentials.get());
    }

    private Credentials credentialsOf(UnlockedWallet user) {
        var connection = new UserConnection(kex, user, settings);
        var prekeys = new PrekeyReplenisher(user, connection, settings);
        prekeys.onWarning(warning -> prekeyWarnings.accept(warning));
        connection.afterLogin(prekeys::afterLogin);
        return new Credentials(
                user,
                connection,
                prekeys,
                new Sender(user, connection, settings),
                new Receiver(user, connection, prekeys, settings, background));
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

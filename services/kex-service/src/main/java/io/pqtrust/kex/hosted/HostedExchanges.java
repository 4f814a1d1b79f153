package io.pqtrust.kex.hosted;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.api.kex.v1.EncapsulateRequest;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.HostedKey;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kex.directory.UserResolver;
import io.pqtrust.kex.inbox.Exchanges;
import io.pqtrust.kex.prekey.HostedPrekeyClient;
import io.pqtrust.kex.prekey.HostedPrekeyStore;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.chain.RecordRules;
import io.pqtrust.pki.chain.Supersession;
import io.pqtrust.pki.envelope.EnvelopeDraft;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.Prekey;
import io.pqtrust.pki.envelope.PrekeyKinds;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Xu's Encap and Decap. They make and open ordinary envelopes, so the other user's keys may be anywhere. */
@Component
final class HostedExchanges {
    /** Another sender may take the same prekey first, or the recipient may replace its fallback prekey. */
    private static final int ATTEMPTS = 8;

    private final Directory directory;
    private final UserResolver users;
    private final Exchanges exchanges;
    private final HostedPrekeyClient prekeys;
    private final HostedPrekeyStore hostedPrekeys;
    private final FallbackPrekeyRotation upkeep;
    private final CommitWaiter ledger;
    private final TransactionTemplate transactions;
    private final Clock clock;

    HostedExchanges(
            Directory directory,
            UserResolver users,
            Exchanges exchanges,
            HostedPrekeyClient prekeys,
            HostedPrekeyStore hostedPrekeys,
            FallbackPrekeyRotation upkeep,
            CommitWaiter ledger,
            TransactionTemplate transactions,
            Clock clock) {
        this.directory = directory;
        this.users = users;
        this.exchanges = exchanges;
        this.prekeys = prekeys;
        this.hostedPrekeys = hostedPrekeys;
        this.upkeep = upkeep;
        this.ledger = ledger;
        this.transactions = transactions;
        this.clock = clock;
    }

    HostedKey encapsulate(CertificateRef user, UserKeys keys, EncapsulateRequest request, CallContext call) {
        if (request.getToCount() == 0 || request.getToCount() > SealedEnvelope.MAX_RECIPIENTS) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "to names from 1 to " + SealedEnvelope.MAX_RECIPIENTS + " users");
        }
        if (request.getRequireForwardSecrecy() && request.getAllowNoForwardSecrecy()) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "give either requireForwardSecrecy or allowNoForwardSecrecy");
        }
        Chain sender = directory.vouch(user);
        List<Chain> recipients = request.getToList().stream()
                .map(text -> users.resolve(text, sender.certificate().subject()))
                .toList();
        for (int attempt = 1; ; attempt++) {
            try {
                return send(sender, keys, recipients, request, call);
            } catch (ProblemException e) {
                if (e.code() != ProblemCode.PREKEY_SPENT || attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    HostedKey decapsulate(CertificateRef user, UserKeys keys, EnvelopeId id, String from, CallContext call) {
        Exchange exchange = exchanges.fetch(id, user);
        SealedEnvelope envelope = SealedEnvelope.of(exchange.getEnvelope());
        if (exchange.getAnchor().getState() != AnchorState.ANCHOR_STATE_ANCHORED) {
            throw new ProblemException(
                    ProblemCode.NOT_A_PARTY, "envelope " + id + " is not in your inbox, since it is not anchored");
        }
        // Refuses a sender who has been revoked since, other than on leaving or renewing, as the SDK does.
        Evidence evidence = exchanges.signer(id, envelope.sender().serial(), user);
        RecordRules rules = directory.current();
        Chain sender = Chain.verify(
                envelope.sender(), rules.registry(), rules.consortium().trust());
        if (!from.isEmpty()) {
            requireFrom(
                    id,
                    sender,
                    users.identify(from, directory.vouch(user).certificate().subject()));
        }
        Secret key = open(envelope, sender, keys, rules, call);
        HostedKey opened = describe(envelope, key, List.of(pastSender(sender, evidence)), exchange.getAnchor());
        KeyConfirmation confirmation = KeyConfirmation.sign(
                rules.consortium().id(), id, key, directory.vouch(user).leaf(), keys.identity(), clock.instant());
        transactions.executeWithoutResult(transaction -> exchanges.confirm(confirmation, user));
        envelope.content().getEntriesList().stream()
                .filter(entry -> entry.getFallback()
                        && keys.kemFor(recipient(entry, rules)).isPresent())
                .forEach(entry -> upkeep.afterOpening(CertificateRef.of(entry.getRecipient()), keys));
        return opened;
    }

    private HostedKey send(
            Chain sender, UserKeys keys, List<Chain> recipients, EncapsulateRequest request, CallContext call) {
        Secret key = Secret.random();
        var draft = new EnvelopeDraft(
                directory.consortium().id(),
                sender.leaf(),
                key,
                request.getContext(),
                clock.instant(),
                SealedEnvelope.MAX_LIFETIME);
        for (Chain recipient : recipients) {
            Registration kem = directory
                    .currentKem(recipient)
                    .orElseThrow(() -> lacks(ProblemCode.UNKNOWN_CERTIFICATE, recipient, "valid KEM certificate"))
                    .leaf();
            call.algorithm(kem.certificate().publicKey().algorithm());
            Optional<Prekey> prekey = prekeys.offer(kem.ref(), Person.of(sender));
            if (prekey.isEmpty() && !request.getAllowNoForwardSecrecy()) {
                throw lacks(
                        ProblemCode.NO_PREKEY,
                        recipient,
                        "prekey, so nothing was sent: the key would have no forward secrecy, which only allowNoForwardSecrecy permits");
            }
            draft.add(kem, prekey);
        }
        SealedEnvelope envelope = draft.sign(keys.identity());
        transactions.executeWithoutResult(
                transaction -> exchanges.send(envelope, sender.leaf().ref(), call));
        Anchor anchor = ledger.await(
                Records.id(envelope.toRecord()), "the key is withheld, because envelope " + envelope.id(), call);
        if (anchor.getState() == AnchorState.ANCHOR_STATE_REJECTED) {
            // The ledger's reason has no code. If the cause was not a race for a prekey, the next attempt's checks will
            // report it.
            throw new ProblemException(
                    ProblemCode.PREKEY_SPENT,
                    "the ledger rejected envelope " + envelope.id() + ": " + anchor.getReason());
        }
        return describe(
                envelope, key, recipients.stream().map(UserResolver::describe).toList(), anchor);
    }

    private Secret open(SealedEnvelope envelope, Chain sender, UserKeys keys, RecordRules rules, CallContext call) {
        for (EnvelopeEntry entry : envelope.content().getEntriesList()) {
            Certificate kem = recipient(entry, rules);
            Optional<PrivateKey> key = keys.kemFor(kem);
            if (key.isPresent()) {
                call.algorithm(kem.publicKey().algorithm());
                return envelope.open(
                        rules.consortium().id(),
                        sender.certificate(),
                        kem,
                        key.get(),
                        prekey -> Optional.of(
                                hostedPrekeys.open(prekey, key.get()).orElseThrow(() -> lacksPrekey(envelope, entry))));
            }
        }
        throw new ProblemException(
                ProblemCode.NOT_A_PARTY,
                "envelope " + envelope.id() + " is addressed to none of the KEM keys that you deposited");
    }

    private static Certificate recipient(EnvelopeEntry entry, RecordRules rules) {
        return rules.registry()
                .certificate(CertificateRef.of(entry.getRecipient()))
                .orElseThrow()
                .certificate();
    }

    private static ProblemException lacksPrekey(SealedEnvelope envelope, EnvelopeEntry entry) {
        return entry.getFallback()
                ? new ProblemException(
                        ProblemCode.PREKEY_DELETED,
                        "envelope " + envelope.id()
                                + " opens only with a fallback prekey that is not here: it was deleted after the key was received, or only your wallet holds it; use the key that was stored, or receive it there")
                : new ProblemException(
                        ProblemCode.UNKNOWN_KEY,
                        "envelope " + envelope.id()
                                + " spent a prekey, which only your wallet holds; receive it there");
    }

    private static ProblemException lacks(ProblemCode code, Chain user, String what) {
        return new ProblemException(
                code, user.certificate().subject() + " (" + user.certificate().serial() + ") has no " + what);
    }

    private static void requireFrom(EnvelopeId id, Chain sender, Chain expected) {
        if (!Person.of(sender).equals(Person.of(expected))) {
            throw new ProblemException(
                    ProblemCode.WRONG_SENDER,
                    "envelope " + id + " is from " + sender.certificate() + ", not from " + expected.certificate()
                            + ", so its key is withheld and the envelope is left unread");
        }
    }

    private static Candidate pastSender(Chain sender, Evidence evidence) {
        Candidate.Builder described = UserResolver.describe(sender).toBuilder();
        Supersession.departureIn(evidence)
                .ifPresent(status -> described.setLeftAt(status.getTime()).setLeftReason(status.getReason()));
        return described.build();
    }

    private static HostedKey describe(SealedEnvelope envelope, Secret key, List<Candidate> peers, Anchor anchor) {
        return HostedKey.newBuilder()
                .setId(envelope.id().toString())
                .setKey(ByteString.copyFrom(key.reveal()))
                .addAllPeers(peers)
                .setContext(envelope.context(key))
                .setForwardSecret(envelope.isForwardSecret())
                .setPrekeyKind(PrekeyKinds.of(envelope))
                .setAnchor(anchor)
                .build();
    }
}

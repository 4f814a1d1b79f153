package io.pqtrust.kex.hosted;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.HostedKey;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kex.directory.UserResolver;
import io.pqtrust.kex.inbox.Exchanges;
import io.pqtrust.kex.inbox.Inboxes;
import io.pqtrust.kex.prekey.HostedPrekeyStore;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.chain.RecordRules;
import io.pqtrust.pki.chain.Supersession;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.x509.Certificate;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Decapsulates and confirms an envelope in a hosted user's name. */
@Component
final class HostedReceiver {
    private final Directory directory;
    private final UserResolver users;
    private final Exchanges exchanges;
    private final HostedPrekeyStore hostedPrekeys;
    private final FallbackPrekeyRotation rotation;
    private final Inboxes inboxes;
    private final Clock clock;

    HostedReceiver(
            Directory directory,
            UserResolver users,
            Exchanges exchanges,
            HostedPrekeyStore hostedPrekeys,
            FallbackPrekeyRotation rotation,
            Inboxes inboxes,
            Clock clock) {
        this.directory = directory;
        this.users = users;
        this.exchanges = exchanges;
        this.hostedPrekeys = hostedPrekeys;
        this.rotation = rotation;
        this.inboxes = inboxes;
        this.clock = clock;
    }

    HostedKey decapsulate(CertificateRef user, UserKeys keys, EnvelopeId id, String from, CallContext call) {
        Exchange exchange = exchanges.fetch(id, Duration.ZERO, call);
        SealedEnvelope envelope = SealedEnvelope.of(exchange.getEnvelope());
        if (exchange.getAnchor().getState() != AnchorState.ANCHOR_STATE_ANCHORED) {
            throw new ProblemException(
                    ProblemCode.NOT_A_PARTY, "envelope " + id + " is not in your inbox, since it is not anchored");
        }
        // Refuses a sender who has been revoked since, other than on leaving or renewing, as the SDK does.
        Evidence evidence = exchanges.signer(id, envelope.sender().serial(), call);
        RecordRules rules = directory.current(call);
        Chain sender = directory.chain(envelope.sender(), call);
        if (!from.isEmpty()) {
            requireFrom(
                    id,
                    sender,
                    users.identify(
                            from, directory.validate(user, call).certificate().subject(), call));
        }
        Secret key = open(envelope, sender, keys, rules, call);
        HostedKey opened = HostedKeyView.of(envelope, key, List.of(pastSender(sender, evidence)), exchange.getAnchor());
        KeyConfirmation confirmation = KeyConfirmation.sign(
                rules.consortium().id(),
                id,
                key,
                directory.validate(user, call).leaf(),
                keys.identity(),
                clock.instant());
        inboxes.confirmAndCommit(confirmation, call);
        envelope.content().getEntriesList().stream()
                .filter(entry -> entry.getFallback()
                        && keys.kemFor(recipient(entry, rules)).isPresent())
                .forEach(entry -> rotation.afterOpening(CertificateRef.of(entry.getRecipient()), keys, call));
        return opened;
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
}

package io.pqtrust.kex.hosted;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.EncapsulateRequest;
import io.pqtrust.api.kex.v1.HostedKey;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.crypto.Secret;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kex.directory.UserResolver;
import io.pqtrust.kex.inbox.EnvelopeSubmitter;
import io.pqtrust.kex.prekey.HostedPrekeyClient;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.EnvelopeDraft;
import io.pqtrust.pki.envelope.Prekey;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Encapsulates a key in a hosted user's name. The envelope is an ordinary one, so the recipients' keys may be anywhere. */
@Component
final class HostedSender {
    /** Another sender may take the same prekey first, or the recipient may replace its fallback prekey. */
    private static final int ATTEMPTS = 8;

    private final Directory directory;
    private final UserResolver users;
    private final EnvelopeSubmitter submitter;
    private final HostedPrekeyClient prekeys;
    private final CommitWaiter commits;
    private final TransactionTemplate transactions;
    private final Clock clock;

    HostedSender(
            Directory directory,
            UserResolver users,
            EnvelopeSubmitter submitter,
            HostedPrekeyClient prekeys,
            CommitWaiter commits,
            TransactionTemplate transactions,
            Clock clock) {
        this.directory = directory;
        this.users = users;
        this.submitter = submitter;
        this.prekeys = prekeys;
        this.commits = commits;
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
        Chain sender = directory.validate(user, call);
        List<Chain> recipients = request.getToList().stream()
                .map(text -> users.resolve(text, sender.certificate().subject(), call))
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

    private HostedKey send(
            Chain sender, UserKeys keys, List<Chain> recipients, EncapsulateRequest request, CallContext call) {
        Secret key = Secret.random();
        var draft = new EnvelopeDraft(
                directory.consortium(call).id(),
                sender.leaf(),
                key,
                request.getContext(),
                clock.instant(),
                SealedEnvelope.MAX_LIFETIME);
        for (Chain recipient : recipients) {
            Registration kem = directory
                    .currentKem(recipient, call)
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
                transaction -> submitter.submit(envelope, sender.leaf().ref(), call));
        Anchor anchor = commits.await(
                Records.id(envelope.toRecord()), "the key is withheld, because envelope " + envelope.id(), call);
        if (anchor.getState() == AnchorState.ANCHOR_STATE_REJECTED) {
            // The ledger's reason has no code. If the cause was not a race for a prekey, the next attempt's checks will
            // report it.
            throw new ProblemException(
                    ProblemCode.PREKEY_SPENT,
                    "the ledger rejected envelope " + envelope.id() + ": " + anchor.getReason());
        }
        return HostedKeyView.of(
                envelope, key, recipients.stream().map(UserResolver::describe).toList(), anchor);
    }

    private static ProblemException lacks(ProblemCode code, Chain user, String what) {
        return new ProblemException(
                code, user.certificate().subject() + " (" + user.certificate().serial() + ") has no " + what);
    }
}

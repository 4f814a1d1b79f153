package io.pqtrust.kex.hosted;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.api.kex.v1.EncapsulateRequest;
import io.pqtrust.api.kex.v1.HostedKey;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.crypto.Secret;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kex.directory.Known;
import io.pqtrust.kex.directory.UserResolver;
import io.pqtrust.kex.inbox.EnvelopeSubmitter;
import io.pqtrust.kex.prekey.PrekeyOffers;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Device;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.EnvelopeDraft;
import io.pqtrust.pki.envelope.Prekey;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.CertificateRef;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Encapsulates a key in a hosted user's name. The envelope is an ordinary one, so the recipients' keys may be anywhere. */
@Component
final class HostedSender {
    /** Another sender may take the same prekey first, or the recipient may replace its fallback prekey. */
    private static final int ATTEMPTS = 8;

    private final Directory directory;
    private final UserResolver users;
    private final EnvelopeSubmitter submitter;
    private final PrekeyOffers prekeys;
    private final CommitWaiter commits;
    private final GroupCommit groupCommit;
    private final Clock clock;

    HostedSender(
            Directory directory,
            UserResolver users,
            EnvelopeSubmitter submitter,
            PrekeyOffers prekeys,
            CommitWaiter commits,
            GroupCommit groupCommit,
            Clock clock) {
        this.directory = directory;
        this.users = users;
        this.submitter = submitter;
        this.prekeys = prekeys;
        this.commits = commits;
        this.groupCommit = groupCommit;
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
        // Each user counts once, however many of the names and serials are theirs.
        Map<Person, List<Chain>> recipients = new LinkedHashMap<>();
        for (String text : request.getToList()) {
            List<Chain> kems = users.resolve(text, sender.certificate().subject(), call);
            recipients.putIfAbsent(Device.of(kems.getFirst()).person(), kems);
        }
        for (int attempt = 1; ; attempt++) {
            try {
                return send(sender, keys, recipients.values(), request, call);
            } catch (ProblemException e) {
                if (e.problemCode() != ProblemCode.PREKEY_SPENT || attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private HostedKey send(
            Chain sender,
            UserKeys keys,
            Collection<List<Chain>> recipients,
            EncapsulateRequest request,
            CallContext call) {
        Secret key = Secret.random();
        var draft = new EnvelopeDraft(
                directory.consortium(call).id(),
                sender.leaf(),
                key,
                request.getContext(),
                clock.instant(),
                SealedEnvelope.MAX_LIFETIME);
        List<Candidate> unreached = new ArrayList<>();
        for (List<Chain> kems : recipients) {
            boolean reached = false;
            for (Chain kem : kems) {
                call.algorithm(kem.certificate().publicKey().algorithm());
                // Its batch was verified when it came from the ledger.
                Optional<Prekey> prekey = prekeys.offer(kem.leaf().ref(), 1, List.of(), Known.NOTHING, call).stream()
                        .findFirst()
                        .map(offer -> SignedPrekeys.of(offer.getBatch()).prekey(new PrekeyId(offer.getId())));
                if (prekey.isPresent() || request.getAllowNoForwardSecrecy()) {
                    draft.add(kem.leaf(), prekey, reached);
                    reached = true;
                } else {
                    unreached.add(UserResolver.describe(kem.requireKem()));
                }
            }
            if (!reached) {
                Candidate user = UserResolver.describe(kems.getFirst().requireKem());
                throw new ProblemException(
                        ProblemCode.NO_PREKEY,
                        user.getSubject() + " (" + user.getSerial()
                                + ") has no prekey, so nothing was sent: the key would have no forward secrecy, which only allowNoForwardSecrecy permits");
            }
        }
        SealedEnvelope envelope = draft.sign(keys.identity());
        ByteString recordId = groupCommit
                .together(call, () -> submitter.submit(envelope, false, call))
                .recordId();
        Anchor anchor = commits.await(recordId, "the key is withheld, because envelope " + envelope.id(), call);
        if (anchor.getState() == AnchorState.ANCHOR_STATE_REJECTED) {
            // The ledger's reason has no code. If the cause was not a race for a prekey, the next attempt's checks will
            // report it.
            throw new ProblemException(
                    ProblemCode.PREKEY_SPENT,
                    "the ledger rejected envelope " + envelope.id() + ": " + anchor.getReason());
        }
        List<Candidate> peers = recipients.stream()
                .map(kems -> UserResolver.describe(kems.getFirst().requireKem()))
                .toList();
        return HostedKeyView.of(envelope, key, peers, anchor).toBuilder()
                .addAllUnreachedDevices(unreached)
                .build();
    }
}

package io.pqtrust.pki.cms;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Registry;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.x509.Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A file whose content and signature verify under the chain that it brings. That proves nothing about the sender until
 * the chain is checked against an envelope or the pinned trust.
 */
public record SignedFile(List<Certificate> chain, FileStatement statement) {
    public Certificate signer() {
        return chain.get(0);
    }

    public Certificate root() {
        return chain.get(chain.size() - 1);
    }

    /** The signer as the ledger names it. */
    public CertificateRef signerRef() {
        return registrations().get(0).ref();
    }

    /** Refuses the file unless it is the one that this envelope was made for, and returns the sender's note. */
    public String requireFrom(SealedEnvelope envelope, Secret key) {
        if (!envelope.content().getSenderHash().equals(ByteString.copyFrom(signer().hash()))) {
            throw new ProblemException(
                    ProblemCode.BAD_SIGNATURE,
                    "the file is signed by " + signer() + ", who did not send its envelope " + envelope.id());
        }
        requireUnder(envelope.id());
        if (!statement.recordId().equals(Records.id(envelope.toRecord()))
                || !statement.time().equals(envelope.time())) {
            throw new ProblemException(
                    ProblemCode.BAD_SIGNATURE,
                    "the file was signed for other recipients, or at another time, than envelope " + envelope.id());
        }
        return FileContext.parse(envelope.context(key))
                .filter(context -> context.digest().equals(statement.digest()))
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.BAD_SIGNATURE, "envelope " + envelope.id() + " was sent for other content"))
                .note();
    }

    /** Refuses the file unless its signer was a user under this trust at the signed time. It checks no status. */
    public void requireTrusted(Trust trust) {
        List<Registration> links = registrations();
        Registry registry = new Registry() {
            @Override
            public Optional<Registration> certificate(CertificateRef ref) {
                return links.stream().filter(link -> link.ref().equals(ref)).findFirst();
            }

            @Override
            public Optional<Status> status(CertificateRef ref) {
                return Optional.empty();
            }
        };
        Chain.verify(links.get(0), registry, trust).requireIdentity().requireGood(registry, statement.time());
    }

    SignedFile requireUnder(EnvelopeId envelope) {
        if (!statement.envelope().equals(envelope)) {
            throw new ProblemException(
                    ProblemCode.BAD_SIGNATURE,
                    "the file was signed for envelope " + statement.envelope() + ", and then moved under " + envelope);
        }
        return this;
    }

    private List<Registration> registrations() {
        List<Registration> links = new ArrayList<>(List.of(Registration.root(root())));
        for (int depth = chain.size() - 2; depth >= 0; depth--) {
            links.add(0, links.get(0).child(chain.get(depth)));
        }
        return links;
    }
}

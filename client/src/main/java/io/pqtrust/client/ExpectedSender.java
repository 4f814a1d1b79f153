package io.pqtrust.client;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.cms.SignedFile;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.NameQuery;
import io.pqtrust.pki.x509.Serial;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The user from whom an envelope must come. Any of that user's identities will do, here and in the envelope, so it holds
 * across a renewal, and for a user who has left.
 */
public final class ExpectedSender {
    private final Function<Directory, VerifiedUser> lookup;

    /** Whether a file is signed by the very identity that was given, which takes no lookup. */
    private final Predicate<SignedFile> exactly;

    private final Optional<String> name;

    private ExpectedSender(Predicate<SignedFile> exactly, Function<Directory, VerifiedUser> lookup) {
        this.lookup = lookup;
        this.exactly = exactly;
        this.name = Optional.empty();
    }

    private ExpectedSender(String name) {
        this.lookup = directory -> directory.pastHolder(name);
        this.exactly = file -> false;
        this.name = Optional.of(name);
    }

    /** By a name, as {@link Directory#find(String)} reads it. It must never have been anyone else's. */
    public static ExpectedSender named(String name) {
        Arguments.required(name, "name");
        return new ExpectedSender(name);
    }

    public static ExpectedSender of(Serial identity) {
        return of(CertificateQuery.of(identity));
    }

    public static ExpectedSender of(CertificateQuery identity) {
        Arguments.required(identity, "identity");
        return new ExpectedSender(
                file -> identity.matches(file.signerRef()), directory -> directory.pastHolder(identity, ""));
    }

    public static ExpectedSender of(Certificate identity) {
        Arguments.required(identity, "identity");
        return new ExpectedSender(file -> file.signer().equals(identity), directory -> {
            VerifiedUser holder =
                    directory.pastHolder(CertificateQuery.of(identity.serial()), Sha256.hex(identity.der()));
            if (!holder.identity().equals(identity)) {
                throw new RefusedException(
                        ProblemCode.UNTRUSTED, "the service gave " + holder + " in place of " + identity);
            }
            return holder;
        });
    }

    public static ExpectedSender of(VerifiedUser user) {
        Arguments.required(user, "user");
        return new ExpectedSender(file -> file.signer().equals(user.identity()), directory -> user);
    }

    /** Returns the key only if this user sent it. */
    SharedKey require(SharedKey received, Directory directory) {
        VerifiedUser expected = lookup.apply(directory);
        if (!received.peer().isSameUserAs(expected)) {
            throw new RefusedException(
                    ProblemCode.WRONG_SENDER,
                    "envelope " + received.id() + " is from " + received.peer() + ", not from " + expected
                            + ", so its key is withheld and the envelope is left unread");
        }
        return received;
    }

    /**
     * For a file whose key the wallet keeps, and which must open offline. Only a lookup shows a renewal or a namesake.
     * Where there can be none, a name is compared with the subject that was verified when the key was received.
     */
    void require(SignedFile file, FileKey kept, Directory directory) {
        if (exactly.test(file)) {
            return;
        }
        try {
            if (kept.isFrom(lookup.apply(directory))) {
                return;
            }
        } catch (PqTrustException e) {
            if (name.isEmpty() || e.code().equals(ProblemCode.AMBIGUOUS.text())) {
                throw e;
            }
            if (directory.qualified(name.get()).means(file.signer().subject())) {
                return;
            }
        }
        throw wrongSender(file);
    }

    /** For whoever has no directory: only the signer's own certificate, serial or name will do. */
    void require(SignedFile file) {
        if (!exactly.test(file)
                && name.filter(text -> NameQuery.parse(text).means(file.signer().subject()))
                        .isEmpty()) {
            throw wrongSender(file);
        }
    }

    private static RefusedException wrongSender(SignedFile file) {
        return new RefusedException(
                ProblemCode.WRONG_SENDER,
                "the file is from " + file.signer().subject() + " ("
                        + file.signer().serial() + "), who is not the expected sender");
    }
}

package io.pqtrust.pki.chain;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.VerdictCache;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificatePath;
import io.pqtrust.pki.x509.CertifiedNames;
import io.pqtrust.pki.x509.Usage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A certificate linked to a trusted root by signatures that verify. A KEM certificate's chain includes its identity's.
 * Time and revocation are separate checks, because a record anchors whatever has happened to its certificate since.
 */
public final class Chain {
    /** Where a CA service publishes an issuer's CRL. Every certificate that one signs says so. */
    private static final Pattern SERVICE_CRL = Pattern.compile("/v1/issuers/[a-z0-9-]+/crl/[0-9]+$");

    private final List<Registration> links;
    private final List<Registration> dependencies;
    private final Trust trust;
    private final Trust.Root root;
    private final @Nullable Chain identity;

    /** A certificate, and the CA whose status records and heartbeats cover it. */
    public record Supervised(Registration subject, Registration authority) {}

    private Chain(List<Registration> links, Trust trust, Trust.Root root, @Nullable Chain identity) {
        this.trust = trust;
        this.links = links;
        this.root = root;
        this.identity = identity;
        dependencies = identity == null
                ? links
                : Stream.concat(links.stream(), identity.links.stream())
                        .distinct()
                        .toList();
    }

    public static Chain verify(CertificateRef leaf, Registry registry, Trust trust) {
        return verify(find(leaf, registry), registry, trust);
    }

    /** Verifies a certificate that need not be in the registry itself. */
    public static Chain verify(Registration leaf, Registry registry, Trust trust) {
        List<Registration> links = ancestry(leaf, registry);
        List<Certificate> path = links.stream().map(Registration::certificate).toList();
        Trust.Root root = trust.rootOf(path.get(path.size() - 1));
        verifyPath(path);
        path.forEach(certificate -> trust.requireAllowed(certificate.publicKey().algorithm()));
        if (!leaf.isRoot()) {
            root.requirePermitted(CertifiedNames.of(leaf.certificate()));
        }
        if (path.size() > 1 && path.get(1).isDelegated() && !leaf.isDelegatedChild()) {
            throw invalid("the record of " + leaf.certificate() + " must name its issuer as its identity");
        }
        boolean bound = leaf.identity().isPresent() || leaf.certificate().isBound();
        return new Chain(links, trust, root, bound ? identityOf(leaf, root, registry, trust) : null);
    }

    static void verifyPath(List<Certificate> path) {
        Transcript input = Transcript.of("verified path");
        path.forEach(certificate -> input.add(certificate.hash()));
        VerdictCache.passes(input, () -> {
            CertificatePath.verify(path);
            return true;
        });
    }

    /** Follows a certificate's links up to its root, without checking any signature. */
    public static List<Registration> ancestry(Registration leaf, Registry registry) {
        List<Registration> links = new ArrayList<>();
        for (Registration link = leaf; links.size() < CertificatePath.MAX_LENGTH; ) {
            links.add(link);
            Registration issuer = link.isRoot() ? link : find(link.issuer(), registry);
            if (!link.ref().equals(CertificateRef.of(link.certificate(), issuer.certificate()))) {
                throw invalid("the record of " + link.certificate() + " gives it another serial or issuer than it has");
            }
            if (link.isRoot()) {
                return List.copyOf(links);
            }
            link = issuer;
        }
        throw invalid("a chain may have " + CertificatePath.MAX_LENGTH + " certificates, and that of "
                + leaf.certificate() + " has more");
    }

    private static Chain identityOf(Registration kem, Trust.Root root, Registry registry, Trust trust) {
        Registration owner = find(
                kem.identity()
                        .orElseThrow(() -> invalid(
                                "the record of " + kem.certificate() + " does not name its identity certificate")),
                registry);
        if (!kem.certificate().isBoundTo(owner.certificate())) {
            throw invalid(kem.certificate() + " does not belong to the holder of " + owner.certificate());
        }
        kem.certificate().publicKey().algorithm().require(Algorithm.Kind.KEM);
        Chain identity = verify(owner, registry, trust);
        // Otherwise one member's CA could attach its own key to another member's user.
        if (!identity.root.organisation().equals(root.organisation())) {
            throw invalid(
                    kem.certificate() + " comes from another organisation than its identity, " + owner.certificate());
        }
        return identity;
    }

    private static Registration find(CertificateRef ref, Registry registry) {
        return registry.certificate(ref)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.MISSING_DEPENDENCY, "certificate " + ref.serial() + " is not on the ledger"));
    }

    private static ProblemException invalid(String detail) {
        return new ProblemException(ProblemCode.INVALID_CHAIN, detail);
    }

    public Registration leaf() {
        return links.get(0);
    }

    public Certificate certificate() {
        return leaf().certificate();
    }

    public Trust.Root root() {
        return root;
    }

    /** For a KEM certificate, the chain of the identity that it is bound to. */
    public Optional<Chain> identity() {
        return Optional.ofNullable(identity);
    }

    /** Every certificate whose revocation or expiry invalidates this one, itself first. */
    public List<Registration> dependencies() {
        return dependencies;
    }

    /**
     * The certificates whose status must be shown to be fresh. A root's own heartbeat covers it, since it can revoke
     * itself. An offline CA publishes no status, so the first online CA below it covers itself in the same way.
     */
    public List<Supervised> supervised() {
        List<Registration> offline = offlineTiers();
        Stream<Supervised> own = IntStream.range(0, links.size())
                .mapToObj(depth -> new Supervised(links.get(depth), authorityOver(depth, offline)))
                .filter(pair -> !offline.contains(pair.authority()));
        return Stream.concat(own, identity().stream().flatMap(chain -> chain.supervised().stream()))
                .distinct()
                .toList();
    }

    private Registration authorityOver(int depth, List<Registration> offline) {
        Registration subject = links.get(depth);
        // A user sends no heartbeats, so those of the user's CA cover what the user signed.
        Registration above = links.get(Math.min(depth + (subject.isDelegatedChild() ? 2 : 1), links.size() - 1));
        return offline.contains(above) && isAuthority(subject.certificate()) ? subject : above;
    }

    /**
     * An offline root, and the outside CAs between it and the first issuer of a CA service. The signed certificates alone
     * show which those are, so whoever hands over a chain cannot pass an online CA off as one.
     */
    private List<Registration> offlineTiers() {
        if (!root.offline()) {
            return List.of();
        }
        int lowest = links.size() - 1;
        while (lowest > 1 && isOutsideSignedAuthority(links.get(lowest - 2).certificate())) {
            lowest--;
        }
        return links.subList(lowest, links.size());
    }

    private static boolean isOutsideSignedAuthority(Certificate certificate) {
        return isAuthority(certificate) && certificate.crlAddresses().stream().noneMatch(SERVICE_CRL.asPredicate());
    }

    private static boolean isAuthority(Certificate certificate) {
        return certificate.isCa() && !certificate.isDelegated();
    }

    /** Returns this chain, if nothing that it depends on is revoked, held, or outside its validity at that time. */
    public Chain requireGood(Registry registry, Instant time) {
        for (Registration link : dependencies()) {
            trust.requireNotRevoked(link.certificate());
            registry.status(link.ref())
                    .ifPresent(status -> Statuses.requireActive(
                            status,
                            link.equals(leaf())
                                    ? certificate().toString()
                                    : certificate() + " depends on " + link.certificate() + ", which"));
        }
        dependencies().forEach(link -> link.certificate().requireValidAt(time));
        return this;
    }

    /** Returns this chain, if it is that of a user's identity certificate. */
    public Chain requireIdentity() {
        if (!certificate().isIdentity()) {
            String hint = identity == null ? "" : "; its holder's identity is " + identity.certificate();
            throw new ProblemException(
                    ProblemCode.WRONG_KEY_USAGE, certificate() + " is not a user's identity certificate" + hint);
        }
        return this;
    }

    /** Returns the chain of the identity behind this one, if it is that of a user's KEM certificate. */
    public Chain requireKem() {
        certificate().requireUsage(Usage.KEY_ENCIPHERMENT);
        return identity()
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.WRONG_KEY_USAGE, certificate() + " is not a user's KEM certificate"));
    }
}

package io.pqtrust.pki.trust;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.Policy;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.api.record.v1.TrustedRoot;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertifiedNames;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.NamePatterns;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The roots that a verifier trusts, each with the names it may certify, under a policy. */
public final class Trust {
    private final Policy policy;
    private final List<Root> roots;
    private final Set<ByteString> revokedKeys;

    /**
     * A trusted root.
     *
     * @param names with none, it may certify every subject
     * @param addresses the hosts, IP addresses, mailboxes and URIs that it may certify; if absent, all
     */
    public record Root(
            Certificate certificate,
            String organisation,
            List<Name> names,
            boolean offline,
            Optional<NamePatterns> addresses) {
        /** One whose addresses are not confined. */
        public Root(Certificate certificate, String organisation, List<Name> names, boolean offline) {
            this(certificate, organisation, names, offline, Optional.empty());
        }

        /** Refuses a certificate, or a draft, with any name that this root may not certify. */
        public void requirePermitted(CertifiedNames certified) {
            if (addresses.isEmpty() || !certified.hasOnlyAltNames()) {
                requirePermitted(certified.subject());
            }
            addresses.flatMap(certified::firstAddressOutside).ifPresent(name -> {
                throw new ProblemException(
                        ProblemCode.POLICY_VIOLATION,
                        "the trust list does not let %s certify %s; its governors can permit that name"
                                .formatted(certificate.subject(), name));
            });
        }

        /** Judges the subject's attributes alone. A server's subject may be a permitted host's name and no more. */
        public void requirePermitted(Name subject) {
            if (!names.isEmpty()
                    && names.stream().noneMatch(name -> covers(name, subject))
                    && addresses.filter(hosts -> hosts.isPermittedHost(subject)).isEmpty()) {
                throw new ProblemException(
                        ProblemCode.POLICY_VIOLATION,
                        "the trust list confines %s to %s, so it may not certify %s"
                                .formatted(
                                        certificate.subject(),
                                        names,
                                        subject.isEmpty() ? "an empty subject" : subject));
            }
        }

        /**
         * An O beside the permitted DC would make the subject another organisation's. An entry of format version 1, which
         * has no addresses, admits that as it always did.
         */
        private boolean covers(Name name, Name subject) {
            return subject.isWithin(name)
                    && (addresses.isEmpty()
                            || name.organisation().isEmpty()
                            || name.organisation().matches(subject.organisation()));
        }
    }

    private Trust(Policy policy, List<Root> roots, Set<ByteString> revokedKeys) {
        this.revokedKeys = revokedKeys;
        this.policy = policy;
        this.roots = roots;
    }

    public static Trust of(TrustList list) {
        return new Trust(
                list.getPolicy(),
                list.getRootsList().stream().map(Trust::root).toList(),
                Set.copyOf(list.getRevokedCaKeysList()));
    }

    /** Trusts the roots for every name and every algorithm. Each counts as an organisation of its own. */
    public static Trust ofRoots(List<Certificate> roots) {
        return new Trust(
                Policy.newBuilder()
                        .setAllowClassical(true)
                        .setAllowExperimental(true)
                        .build(),
                roots.stream()
                        .map(root -> new Root(root, Sha256.hex(root.der()), List.of(), false))
                        .toList(),
                Set.of());
    }

    private static Root root(TrustedRoot root) {
        List<Name> names = root.getNamesList().stream()
                .map(name -> Name.decode(name.toByteArray()))
                .toList();
        return new Root(
                Certificate.decode(root.getCertificate().toByteArray()),
                root.getOrganisation(),
                names,
                root.getOffline(),
                root.hasAddresses() ? Optional.of(patterns(root.getAddresses().getPatternsList())) : Optional.empty());
    }

    private static NamePatterns patterns(List<String> texts) {
        Records.require(
                texts.stream().allMatch(NamePatterns::isForAddress),
                "a root's address patterns must start with DNS:, IP:, email:, URI: or UPN:");
        return NamePatterns.of(texts);
    }

    public List<Root> roots() {
        return roots;
    }

    public Root rootOf(Certificate top) {
        return roots.stream()
                .filter(root -> root.certificate().equals(top))
                .findFirst()
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNTRUSTED, "the root " + top.subject() + " (" + top + ") is not trusted"));
    }

    /** Refuses a CA whose key the members have revoked. */
    public void requireNotRevoked(Certificate certificate) {
        if (!revokedKeys.isEmpty()
                && certificate.isCa()
                && revokedKeys.contains(
                        ByteString.copyFrom(certificate.publicKey().hash()))) {
            throw new ProblemException(
                    ProblemCode.CERTIFICATE_REVOKED,
                    "the trust list has revoked the CA " + certificate.subject() + " (" + certificate
                            + "), and with it all below it");
        }
    }

    public void requireAllowed(Algorithm algorithm) {
        new AlgorithmRules(policy, Set.of(), "the trust list").requireAllowed(algorithm);
    }

    /**
     * Refuses a chain of the CA's own whose algorithms or names the ledger would not admit. A root that the consortium
     * has yet to admit confines nothing, since its records wait.
     */
    public void requireAdmitted(List<Certificate> chain) {
        chain.forEach(this::requireNotRevoked);
        chain.forEach(certificate -> requireAllowed(certificate.publicKey().algorithm()));
        chain.stream()
                .filter(certificate ->
                        roots.stream().noneMatch(root -> root.certificate().equals(certificate)))
                .forEach(certificate -> requirePermitted(chain, CertifiedNames.of(certificate)));
    }

    /** Refuses names that the root among these issuers may not certify. */
    public void requirePermitted(List<Certificate> issuers, CertifiedNames names) {
        roots.stream()
                .filter(root -> issuers.contains(root.certificate()))
                .forEach(root -> root.requirePermitted(names));
    }
}

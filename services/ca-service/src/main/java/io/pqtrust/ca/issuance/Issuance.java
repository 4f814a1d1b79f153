package io.pqtrust.ca.issuance;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.v1.Access;
import io.pqtrust.ca.issuer.CertificateSigner;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.IssuerPolicies;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.profile.Profiles;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.ValidityLimit;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.telemetry.RequestTrace;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.IssuerLimits;
import io.pqtrust.pki.x509.KeyPurpose;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BinaryOperator;
import org.springframework.stereotype.Component;

/** Certifies signing keys. */
@Component
public final class Issuance {
    /** A new certificate, and what its requester should know about how it differs from the request. */
    public record Issued(StoredCertificate stored, List<String> warnings) {}

    private final Issuers issuers;
    private final CertificateSigner signing;
    private final CertificateStore store;
    private final CaRegistry registry;
    private final IssuerPolicies policies;
    private final Profiles profiles;
    private final KeyChecks keys;
    private final Clock clock;

    Issuance(
            Issuers issuers,
            CertificateSigner signing,
            CertificateStore store,
            CaRegistry registry,
            IssuerPolicies policies,
            Profiles profiles,
            KeyChecks keys,
            Clock clock) {
        this.keys = keys;
        this.issuers = issuers;
        this.signing = signing;
        this.store = store;
        this.registry = registry;
        this.policies = policies;
        this.profiles = profiles;
        this.clock = clock;
    }

    /** Issues what an operator asks for, under the usual profile if they name none. */
    public Issued issue(IssueCertificateRequest asked, String usualProfile, Caller caller) {
        CertificateRequest request = PkiFile.of(asked.getCsr().toByteArray()).request();
        ProfileRules profile = profiles.named(asked.getProfile().isEmpty() ? usualProfile : asked.getProfile());
        List<AltName> altNames = asked.getAltNamesCount() > 0
                ? asked.getAltNamesList().stream().map(AltName::requested).toList()
                : request.allAltNames(Optional.empty());
        PublicKey key = provenKey(request);
        List<String> warnings = new ArrayList<>();
        if (asked.getProfile().isEmpty()) {
            ServerNames.requireNoServer(request, profile).ifPresent(warnings::add);
        }
        var terms = new CertificateTemplate(
                profile, asked.getIssuer(), request.subject(), altNames, profile.validity(asked.getValidity()));
        authorize(terms, caller);
        if (!asked.getValidity().isEmpty()) {
            ValidityLimit.of(registry.path(issuers.active(terms.issuer()).registration()))
                    .requireAllows(clock.instant().minus(IssuerKey.BACKDATING).plus(terms.validity()));
        }
        if (asked.getAltNamesCount() > 0) {
            RequestedNames.replaced(request, terms).ifPresent(warnings::add);
        }
        return new Issued(issue(terms, key), warnings);
    }

    /** Returns the terms, if the operator may ask for them. */
    public CertificateTemplate authorize(CertificateTemplate terms, Caller caller) {
        terms.requireWithin(caller.scope());
        // A root's leaf escapes every intermediate's constraints, and no intermediate's revocation ends it.
        if (caller.access() == Access.ACCESS_REGISTRAR
                && !caller.scope().issuers().contains(terms.issuer())
                && issuers.active(terms.issuer()).certificate().isSelfIssued()) {
            throw new ProblemException(
                    ProblemCode.FORBIDDEN,
                    "the issuer " + terms.issuer()
                            + " is a root, which signs for a registrar only if its token names that issuer; use an intermediate");
        }
        return terms;
    }

    /** The key of a request that it signed itself. */
    public static PublicKey provenKey(CertificateRequest request) {
        if (request.publicKey().algorithm().kind() == Algorithm.Kind.KEM) {
            throw needsPossession();
        }
        RequestTrace.about(request.publicKey().algorithm());
        request.requireSignedBy(request.publicKey());
        return request.publicKey();
    }

    /** Issues for a key whose holder may have these terms, and has shown possession. */
    public StoredCertificate issue(CertificateTemplate terms, PublicKey key) {
        return issue(terms, key, Optional.empty());
    }

    /**
     * Issues the successor of a certificate whose holder has asked for it. Each has one, so an old key that is stolen
     * cannot start a second line, and a repeated request gets the first answer.
     */
    public StoredCertificate renew(StoredCertificate named, CertificateRequest request) {
        PublicKey key = provenKey(request);
        RequestedNames.requireKept(request, named);
        StoredCertificate renewed = store.lockChain(named);
        Optional<StoredCertificate> successor = renewed.renewedBy().map(store::get);
        if (successor.isPresent()) {
            return successor
                    .filter(next -> next.certificate().publicKey().equals(key))
                    .orElseThrow(() -> new ProblemException(
                            ProblemCode.ALREADY_EXISTS,
                            renewed.certificate() + " was renewed already, as "
                                    + successor.get().serial()
                                    + "; if not by you, revoke this one for key-compromise"));
        }
        registry.requireGood(renewed.registration());
        ProfileRules profile = renewableProfile(renewed);
        keys.requireMayRenew(renewed, key);
        Certificate old = renewed.certificate();
        // A holder who was given less than the profile's validity gets no more by renewing. What an issuer
        // cut short shows nothing of that.
        Duration validity = store.line(renewed).stream()
                .filter(member -> ValidityLimit.over(registry.path(member.registration()))
                        .flatMap(limit -> limit.warning(member.certificate().notAfter()))
                        .isEmpty())
                .map(member -> Duration.between(
                        member.certificate().notBefore(), member.certificate().notAfter()))
                .reduce(profile.validity(), BinaryOperator.minBy(Comparator.naturalOrder()));
        StoredCertificate next = issue(
                new CertificateTemplate(
                        profile, renewed.issuer(), renewed.metadata().holder(), old.altNames(), validity),
                key,
                Optional.of(renewed));
        store.noteRenewal(renewed, next);
        return next;
    }

    /** Refuses terms that the issuer could not sign now, whatever the key. */
    public void requireIssuable(CertificateTemplate terms) {
        IssuerKey issuer = issuers.active(terms.issuer());
        // The issuer's own key stands in for the one to come. Nothing is signed.
        CertificateDraft draft = draft(terms, issuer, issuer.key().publicKey(), UUID.randomUUID());
        registry.requireMayCertify(issuer.registration(), draft.names());
        draft.conforming(registry.path(issuer.registration()));
    }

    /** Refuses an algorithm that the terms' profile or issuer would. */
    public void requireIssuable(CertificateTemplate terms, Algorithm algorithm) {
        requirePermitted(terms, issuers.active(terms.issuer()), algorithm);
    }

    private void requirePermitted(CertificateTemplate terms, IssuerKey issuer, Algorithm algorithm) {
        terms.profile().requirePermitted(algorithm);
        policies.admission(issuer).require(algorithm);
    }

    private StoredCertificate issue(CertificateTemplate terms, PublicKey key, Optional<StoredCertificate> renewed) {
        RequestTrace.about(key.algorithm());
        IssuerKey issuer = issuers.active(terms.issuer());
        requirePermitted(terms, issuer, key.algorithm());
        keys.requireUnbarred(key, terms);
        UUID user = renewed.flatMap(old -> old.certificate().userId())
                .or(terms::continuedUser)
                .orElseGet(UUID::randomUUID);
        Registration signed = signing.sign(issuer, draft(terms, issuer, key, user));
        Serial line =
                renewed.map(old -> old.metadata().line()).orElse(signed.ref().serial());
        return store.saveAndAnnounce(
                signed,
                issuer.metadata(
                        terms.profile().name(),
                        line,
                        terms.subject(),
                        terms.profile().isDigest()));
    }

    private CertificateDraft draft(CertificateTemplate terms, IssuerKey issuer, PublicKey key, UUID user) {
        ProfileRules profile = terms.profile();
        Instant start = clock.instant().minus(IssuerKey.BACKDATING);
        Instant end = ValidityLimit.of(registry.path(issuer.registration())).cap(start.plus(terms.validity()));
        Name subject = profile.isPseudonymous()
                ? registry.scopeOf(issuer.registration(), terms.subject()).withCommonName(user.toString())
                : terms.subject();
        CertificateDraft draft = profile.shape(
                        profile.isIdentity()
                                ? CertificateDraft.identity(subject, key, user, start, end)
                                : CertificateDraft.signing(subject, key, start, end),
                        key)
                .naming(terms.altNames());
        // With no purpose stated, TLS clients would accept a user called www.bank.example as that server.
        boolean passesForServer = profile.toProto().getExtendedKeyUsagesCount() == 0 && subject.namesHost();
        return passesForServer ? draft.forPurposes(personalPurposes(issuer)) : draft;
    }

    /** Those that the issuer may certify. If it may certify neither, the draft is refused for both. */
    private List<KeyPurpose> personalPurposes(IssuerKey issuer) {
        List<KeyPurpose> both = List.of(KeyPurpose.parse("clientAuth"), KeyPurpose.parse("emailProtection"));
        List<Certificate> issuers = registry.path(issuer.registration());
        List<KeyPurpose> allowed = both.stream()
                .filter(purpose -> IssuerLimits.allow(purpose, issuers))
                .toList();
        return allowed.isEmpty() ? both : allowed;
    }

    private ProfileRules renewableProfile(StoredCertificate renewed) {
        if (renewed.isAuthority() || renewed.certificate().isBound()) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    renewed.isAuthority()
                            ? "an issuer's certificate is replaced by a rollover, and is not renewed"
                            : "a KEM certificate is renewed by renewing its identity, and enrolling the key again");
        }
        if (renewed.metadata().profile().equals(ProfileRules.RECOVERED)) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "the profile of " + renewed.certificate()
                            + " was lost when the CA was restored; ask a registrar for a new certificate");
        }
        ProfileRules profile = profiles.named(renewed.metadata().profile());
        if (profile.toProto().getForbidRenewal()) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "the profile " + profile.name() + " forbids renewal; ask a registrar for a new certificate");
        }
        return profile;
    }

    static ProblemException needsPossession() {
        return new ProblemException(
                ProblemCode.POLICY_VIOLATION,
                "a KEM certificate needs proof that the key is yours; send the request to POST /v1/enrollments");
    }
}

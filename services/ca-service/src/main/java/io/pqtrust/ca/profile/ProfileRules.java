package io.pqtrust.ca.profile;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.Anchoring;
import io.pqtrust.api.ca.v1.Profile;
import io.pqtrust.api.ca.v1.ProfileKind;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.CertificatePolicy;
import io.pqtrust.pki.x509.KeyPurpose;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.NamePatterns;
import io.pqtrust.pki.x509.Usage;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** A profile that has been checked, and what it makes of a request. */
public final class ProfileRules {
    public static final String DEFAULT = "identity";
    public static final String KEM = "kem";

    /** What issuers' certificates, and those by which two roots vouch for each other, are listed under. */
    public static final String AUTHORITY = "ca";

    public static final String CROSS = "cross";

    /** What receipt keys' certificates are listed under. */
    public static final String RECEIPTS = "receipts";

    /** What a certificate is listed under whose profile was lost in a restore. */
    public static final String RECOVERED = "recovered";

    private static final Duration LONGEST = Duration.ofDays(36_525);
    private static final int MAX_ALT_NAMES = 100;
    private static final Map<String, Usage> USAGES = Map.of(
            "digitalSignature", Usage.DIGITAL_SIGNATURE,
            "nonRepudiation", Usage.NON_REPUDIATION,
            "keyEncipherment", Usage.KEY_ENCIPHERMENT);

    private final Profile profile;
    private final Duration validity;
    private final List<KeyPurpose> purposes;
    private final List<CertificatePolicy> policies;
    private final Set<AltName.Kind> altNameKinds;
    private final NamePatterns names;

    /** Fills in the defaults, and gives each value its own spelling. */
    ProfileRules(Profile given) {
        validity = Durations.parse("validity", given.getValidity(), LONGEST);
        purposes = given.getExtendedKeyUsagesList().stream()
                .map(KeyPurpose::parse)
                .distinct()
                .toList();
        policies = given.getPoliciesList().stream()
                .map(CertificatePolicy::new)
                .distinct()
                .toList();
        altNameKinds = given.getAltNameKindsList().stream()
                .map(ProfileRules::altNameKind)
                .collect(Collectors.toUnmodifiableSet());
        names = NamePatterns.of(given.getPermittedNamesList());
        List<String> usages = given.getKeyUsagesCount() > 0
                ? given.getKeyUsagesList().stream()
                        .map(ProfileRules::usage)
                        .distinct()
                        .toList()
                : List.of(given.getKind() == ProfileKind.PROFILE_KIND_KEM ? "keyEncipherment" : "digitalSignature");
        profile = given.toBuilder()
                .setValidity(Durations.text(validity))
                .setAnchoringValue(
                        given.getAnchoringValue() == 0 ? usualAnchoring(given).getNumber() : given.getAnchoringValue())
                .clearKeyUsages()
                .addAllKeyUsages(usages)
                .clearExtendedKeyUsages()
                .addAllExtendedKeyUsages(
                        purposes.stream().map(KeyPurpose::toString).toList())
                .clearAltNameKinds()
                .addAllAltNameKinds(altNameKinds.stream()
                        .sorted()
                        .map(kind -> kind.name().toLowerCase(Locale.ROOT))
                        .toList())
                .clearPermittedNames()
                .addAllPermittedNames(names.texts())
                .clearAlgorithms()
                .addAllAlgorithms(given.getAlgorithmsList().stream()
                        .map(name ->
                                Catalogue.named(name).require(keyKind(given)).name())
                        .distinct()
                        .toList())
                .build();
        requireCoherent();
    }

    private void requireCoherent() {
        boolean kem = profile.getKind() == ProfileKind.PROFILE_KIND_KEM;
        require(
                name().matches("[a-z0-9][a-z0-9-]{0,62}"),
                "a profile's name has 1 to 63 lower-case letters, digits and dashes");
        require(
                !Set.of(AUTHORITY, CROSS, RECEIPTS, RECOVERED).contains(name()),
                "the name " + name() + " is kept for issuers' certificates");
        require(
                profile.getKindValue() != 0 && profile.getKind() != ProfileKind.UNRECOGNIZED,
                "the kind must be identity or plain");
        require(profile.getAnchoring() != Anchoring.UNRECOGNIZED, "the anchoring must be full or digest");
        require(kem == name().equals(KEM), "the profile kem has the kind kem, and no other does");
        require(
                kem == profile.getKeyUsagesList().equals(List.of("keyEncipherment")),
                "keyEncipherment is the one usage of a KEM key, and a signing key needs another");
        require(
                !isIdentity() || !profile.getKeyUsagesList().contains("keyEncipherment"),
                "an identity cannot have keyEncipherment, since a user receives keys under a KEM certificate");
        require(
                !kem
                        || (purposes.isEmpty()
                                && policies.isEmpty()
                                && altNameKinds.isEmpty()
                                && names.texts().isEmpty()
                                && !isDigest()),
                "a KEM certificate has its identity's names, policies and anchoring, and no extended usage");
        require(
                !isIdentity() || profile.getKeyUsagesList().contains("digitalSignature"),
                "an identity needs digitalSignature");
        require(
                isIdentity() || !(isDelegated() || isPseudonymous()),
                "only an identity can be delegated or pseudonymous");
        require(
                !isDelegated() || (!isDigest() && purposes.isEmpty()),
                "a delegated identity anchors in full, and has no extended usage");
        require(!isPseudonymous() || altNameKinds.isEmpty(), "an alternative name would give a pseudonymous user away");
        // Whoever held one could vouch for any certificate of the issuer.
        require(
                !purposes.contains(KeyPurpose.OCSP_SIGNING) && !purposes.contains(KeyPurpose.ANY),
                "no profile may give OCSPSigning or anyExtendedKeyUsage");
        require(!purposes.contains(KeyPurpose.RECEIPTS), "no profile may give receiptSigning");
    }

    public Profile toProto() {
        return profile;
    }

    public String name() {
        return profile.getName();
    }

    public boolean isIdentity() {
        return profile.getKind() == ProfileKind.PROFILE_KIND_IDENTITY;
    }

    public boolean isDelegated() {
        return profile.getDelegated();
    }

    public boolean isPseudonymous() {
        return profile.getPseudonymous();
    }

    public boolean isDigest() {
        return profile.getAnchoring() == Anchoring.ANCHORING_DIGEST;
    }

    public boolean isForServers() {
        return purposes.contains(KeyPurpose.SERVER);
    }

    public Duration validity() {
        return validity;
    }

    /** What was asked for, or if that is empty the profile's own. */
    public Duration validity(String asked) {
        return asked.isEmpty() ? validity : Durations.parse("validity under the profile " + name(), asked, validity);
    }

    public void requirePermitted(Name subject, List<AltName> others) {
        if (others.size() > MAX_ALT_NAMES) {
            throw violation("allows " + MAX_ALT_NAMES + " alternative names, and the request has " + others.size());
        }
        others.stream()
                .filter(name -> !altNameKinds.contains(name.kind()))
                .findFirst()
                .ifPresent(name -> {
                    throw violation("takes no alternative name such as " + name + "; " + remedy(name.kind()));
                });
        if (isForServers() && others.isEmpty()) {
            throw violation(
                    "needs a host's name or address; give one as the CN, or as an alternative name such as DNS:www.example.com");
        }
        firstRefused(names, subject, others).ifPresent(name -> {
            throw violation("permits the names " + names + ", not " + name);
        });
    }

    private static String remedy(AltName.Kind kind) {
        String builtIn = switch (kind) {
            case DNS, IP -> "for a server use the profile tls-server";
            case EMAIL, URI -> "for a client use the profile tls-client";
            case UPN -> "no built-in profile admits UPNs";
        };
        return builtIn + "; otherwise leave the name out, or have an admin add "
                + kind.name().toLowerCase(Locale.ROOT) + " to a profile's kinds of alternative name";
    }

    /** The first name that the patterns do not permit in a certificate of this profile. */
    public Optional<String> firstRefused(NamePatterns patterns, Name subject, List<AltName> others) {
        return isIdentity() && !isForServers()
                ? patterns.firstRefusedForUser(subject, others)
                : patterns.firstRefused(subject, others);
    }

    public void requirePermitted(Algorithm key) {
        key.require(keyKind(profile));
        if (profile.getAlgorithmsCount() > 0 && !profile.getAlgorithmsList().contains(key.name())) {
            throw violation("allows only " + profile.getAlgorithmsList() + ", not " + key);
        }
    }

    /** Gives a draft this profile's usages, as far as its key can have them. */
    public CertificateDraft shape(CertificateDraft draft, PublicKey key) {
        draft.allowing(profile.getKeyUsagesList().stream()
                        .map(USAGES::get)
                        .filter(usage -> usage.suits(key))
                        .toArray(Usage[]::new))
                .forPurposes(purposes)
                .underPolicies(policies);
        return isDelegated() ? draft.delegating() : draft;
    }

    /** Other members need a user's certificate, and have no business with the names of hosts and devices. */
    private static Anchoring usualAnchoring(Profile profile) {
        return profile.getKind() == ProfileKind.PROFILE_KIND_PLAIN && profile.getAltNameKindsCount() > 0
                ? Anchoring.ANCHORING_DIGEST
                : Anchoring.ANCHORING_FULL;
    }

    private static Algorithm.Kind keyKind(Profile profile) {
        return profile.getKind() == ProfileKind.PROFILE_KIND_KEM ? Algorithm.Kind.KEM : Algorithm.Kind.SIGNATURE;
    }

    private static String usage(String text) {
        return USAGES.keySet().stream()
                .filter(text::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() ->
                        invalid("\"" + text + "\" is not one of the key usages " + new TreeSet<>(USAGES.keySet())));
    }

    private static AltName.Kind altNameKind(String text) {
        return Arrays.stream(AltName.Kind.values())
                .filter(kind -> kind.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() ->
                        invalid("\"" + text + "\" is not a kind of alternative name; give dns, ip, email, uri or upn"));
    }

    private static void require(boolean holds, String rule) {
        if (!holds) {
            throw invalid(rule);
        }
    }

    private static ProblemException invalid(String detail) {
        return new ProblemException(ProblemCode.INVALID_REQUEST, detail);
    }

    private ProblemException violation(String rule) {
        return new ProblemException(ProblemCode.POLICY_VIOLATION, "the profile " + name() + " " + rule);
    }
}

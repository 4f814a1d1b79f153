package io.pqtrust.kex.directory;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.api.kex.v1.FindUsersResponse;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.UserSearchResults;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Device;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.chain.RecordRules;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.NameQuery;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Resolves names and serials to users, and a user to the current certificates of each device. */
@Component
public final class UserResolver {
    private static final int MAX_CANDIDATES = 20;

    /** Each costs a signature check, and a name such as O=Bank A matches all of a member's. */
    private static final int MAX_CERTIFICATES = 500;

    private static final Set<ProblemCode> ENDED =
            Set.of(ProblemCode.CERTIFICATE_REVOKED, ProblemCode.CERTIFICATE_EXPIRED);

    private final Directory directory;
    private final CertificateStore certificates;

    UserResolver(Directory directory, CertificateStore certificates) {
        this.directory = directory;
        this.certificates = certificates;
    }

    /** The validated KEM certificate of each device of the one user that a serial or a name means to this caller. */
    public List<Chain> resolve(String text, Name caller, CallContext call) {
        Chain named = addressed(meant(text, caller, UserSearchResults::onlyCurrent, call), call)
                .identity();
        Device first = Device.of(named);
        List<Chain> devices = devices(Person.of(named), call).stream()
                .sorted(Comparator.comparing(kem -> !Device.of(kem).equals(first)))
                .map(kem -> directory.validate(kem.leaf().ref(), call))
                .toList();
        if (devices.isEmpty()) {
            throw new ProblemException(
                    ProblemCode.UNKNOWN_CERTIFICATE,
                    named.certificate().subject() + " (" + named.certificate().serial()
                            + ") has no valid KEM certificate");
        }
        return devices;
    }

    /** An identity of the one user that the caller means. Its status is not checked, so the user may have left. */
    public Chain identify(String text, Name caller, CallContext call) {
        return directory
                .chain(meant(text, caller, UserSearchResults::onlyEver, call), call)
                .requireIdentity();
    }

    private CertificateRef meant(
            String text, Name caller, BiFunction<NameQuery, FindUsersResponse, Candidate> choice, CallContext call) {
        return certificates.withSerial(
                CertificateQuery.unlessName(text).orElseGet(() -> {
                    NameQuery name = NameQuery.parse(text).askedBy(caller);
                    Candidate user = choice.apply(name, named(name, call));
                    UserSearchResults.requireMeant(name, Name.parse(user.getSubject()));
                    return UserSearchResults.identityOf(user);
                }),
                call);
    }

    /** Validates an identity. If it has ended and its holder has a good one, the error names that. */
    Chain validate(CertificateRef identity, CallContext call) {
        try {
            return directory.validate(identity, call).requireIdentity();
        } catch (ProblemException e) {
            if (!ENDED.contains(e.problemCode())) {
                throw e;
            }
            Chain ended = directory.chain(identity, call);
            Chain current = ended.certificate().isIdentity() ? reachable(ended, _ -> true, call) : ended;
            throw current.leaf().equals(ended.leaf())
                    ? e
                    : new ProblemException(
                            e.problemCode(),
                            e.detail() + "; its holder's current identity is " + current.certificate(),
                            e);
        }
    }

    /** An identity by which a sender names a user, and whether it is no longer good itself. */
    record Addressed(Chain identity, boolean ended) {}

    /** As {@link #validate}, but a device that is removed, expired or on hold still names a user who has another. */
    Addressed addressed(CertificateRef identity, CallContext call) {
        try {
            return new Addressed(validate(identity, call), false);
        } catch (ProblemException e) {
            if (!ENDED.contains(e.problemCode()) && e.problemCode() != ProblemCode.CERTIFICATE_HELD) {
                throw e;
            }
            Chain ended = directory.chain(identity, call);
            if (!ended.certificate().isIdentity()
                    || Device.of(reachable(ended, _ -> true, call)).equals(Device.of(ended))) {
                throw e;
            }
            return new Addressed(ended, true);
        }
    }

    /**
     * Includes users who are on hold, have left or have stale revocation data. Otherwise the name could silently
     * resolve to a namesake.
     */
    public FindUsersResponse named(NameQuery name, CallContext call) {
        RecordRules rules = directory.current(call);
        List<CertificateRef> matching = certificates.named(name, MAX_CERTIFICATES);
        Map<Person, Chain> found = new LinkedHashMap<>();
        Map<Person, Candidate> former = new LinkedHashMap<>();
        List<Registration> shutOut = new ArrayList<>();
        for (int i = 0; i < matching.size() && found.size() <= MAX_CANDIDATES; i++) {
            CertificateRef ref = matching.get(i);
            Optional<Chain> listed = withinTrustList(ref, rules);
            if (listed.isEmpty()) {
                shutOut.add(certificates.find(ref).orElseThrow());
            } else if (Problems.refusal(() -> directory.good(ref, rules))
                    .filter(problem -> problem.problemCode() != ProblemCode.CERTIFICATE_HELD)
                    .isEmpty()) {
                found.putIfAbsent(Person.of(listed.get()), listed.get());
            } else {
                former.putIfAbsent(Person.of(listed.get()), describe(listed.get()));
            }
        }
        former.keySet().removeAll(found.keySet());
        // Their root is no longer on the trust list, so only the user id links these to a user.
        Set<UUID> seen = Stream.concat(found.keySet().stream(), former.keySet().stream())
                .map(Person::userId)
                .collect(Collectors.toCollection(HashSet::new));
        List<Candidate> left = new ArrayList<>(former.values());
        for (Registration identity : shutOut) {
            if (seen.add(identity.certificate().userId().orElseThrow())) {
                left.add(describe(identity).build());
            }
        }
        return FindUsersResponse.newBuilder()
                .addAllUsers(found.values().stream()
                        .limit(MAX_CANDIDATES)
                        .map(identity -> describe(reachable(identity, name::matches, call)))
                        .toList())
                .addAllFormerUsers(left.stream().limit(MAX_CANDIDATES).toList())
                .setMore(found.size() > MAX_CANDIDATES
                        || matching.size() == MAX_CERTIFICATES
                        || (!found.isEmpty() && !left.isEmpty()))
                .build();
    }

    static Optional<Chain> withinTrustList(CertificateRef ref, RecordRules rules) {
        try {
            return Optional.of(
                    Chain.verify(ref, rules.registry(), rules.consortium().trust()));
        } catch (ProblemException shutOut) {
            return Optional.empty();
        }
    }

    FindUsersResponse holderOf(CertificateRef former, CallContext call) {
        RecordRules rules = directory.current(call);
        Chain current = reachable(directory.chain(former, call).requireIdentity(), _ -> true, call);
        var found = FindUsersResponse.newBuilder();
        if (Problems.refusal(() -> directory.good(current.leaf().ref(), rules)).isEmpty()) {
            found.addUsers(describe(current));
        }
        return found.build();
    }

    /** This identity and the user's other certificates for the same key, newest first, whatever their status. */
    public List<Registration> withKeyOf(CertificateRef identity, CallContext call) {
        RecordRules rules = directory.current(call);
        return withinTrustList(identity, rules)
                .map(own -> identitiesOf(Person.of(own), rules, call).stream()
                        .filter(other -> other.certificate()
                                .publicKey()
                                .equals(own.certificate().publicKey()))
                        .map(Chain::leaf)
                        .toList())
                .filter(all -> !all.isEmpty())
                .orElseGet(() -> certificates.find(identity).stream().toList());
    }

    /**
     * Newest first. A user id alone is not proof: another member can copy one, as can a root that has since been
     * removed.
     */
    List<Chain> identitiesOf(Person user, RecordRules rules, CallContext call) {
        return certificates.withUserId(user.userId(), call).stream()
                .flatMap(ref -> withinTrustList(ref, rules).stream())
                .filter(chain -> Person.of(chain).equals(user))
                .toList();
    }

    /** Every identity that the user has had, on any device, newest first. */
    public List<Chain> identitiesOf(Person user, CallContext call) {
        return identitiesOf(user, directory.current(call), call);
    }

    /** Whether an identity is revoked or has expired. One that is on hold may come back. */
    public boolean hasEnded(Chain identity, CallContext call) {
        return Problems.refusal(() -> directory.good(identity.leaf().ref(), directory.current(call)))
                .filter(problem -> ENDED.contains(problem.problemCode()))
                .isPresent();
    }

    /** The current identity of the same device, or this one if the device has none that can receive a key. */
    public Chain current(Chain identity, CallContext call) {
        if (isOnlyIdentity(identity, call)) {
            return identity;
        }
        return receiving(Person.of(identity), call)
                .filter(kem -> Device.of(kem).equals(Device.of(identity)))
                .findFirst()
                .map(Chain::requireKem)
                .orElse(identity);
    }

    /**
     * The identity that stands for a user, among those with such a subject: the current one of the same device, or else
     * of another device, or else this one.
     */
    public Chain reachable(Chain identity, Predicate<Name> subjects, CallContext call) {
        if (isOnlyIdentity(identity, call)) {
            return identity;
        }
        return receiving(Person.of(identity), call)
                .map(Chain::requireKem)
                .filter(other -> subjects.test(other.certificate().subject()))
                .min(Comparator.comparing(other -> !Device.of(other).equals(Device.of(identity))))
                .orElse(identity);
    }

    /** The current KEM certificate of each device that can receive a key, newest first. */
    public List<Chain> devices(Person user, CallContext call) {
        Map<Device, Chain> devices = new LinkedHashMap<>();
        receiving(user, call).forEach(kem -> devices.putIfAbsent(Device.of(kem), kem));
        return List.copyOf(devices.values());
    }

    private boolean isOnlyIdentity(Chain identity, CallContext call) {
        return certificates.withUserId(Person.of(identity).userId(), call).size() == 1;
    }

    /**
     * The KEM certificate of each good identity that has one, newest first. The two certificates of a renewal or a new
     * device arrive one after the other.
     */
    private Stream<Chain> receiving(Person user, CallContext call) {
        RecordRules rules = directory.current(call);
        return certificates.withUserId(user.userId(), call).stream()
                .filter(ref ->
                        Problems.refusal(() -> directory.good(ref, rules)).isEmpty())
                .map(ref -> directory.chain(ref, call))
                .filter(identity -> Person.of(identity).equals(user))
                .flatMap(identity -> directory.currentKem(identity, call).stream());
    }

    public static Candidate describe(Chain identity) {
        return describe(identity.leaf())
                .setOrganisation(Person.of(identity).organisation())
                .build();
    }

    private static Candidate.Builder describe(Registration identity) {
        return Candidate.newBuilder()
                .setSerial(identity.ref().serial().toString())
                .setIssuerKeyHash(identity.ref().issuerKeyHash())
                .setSubject(identity.certificate().subject().toString())
                .setUserId(identity.certificate().userId().orElseThrow().toString());
    }
}

package io.pqtrust.kex.directory;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.api.kex.v1.FindUsersResponse;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.UserSearchResults;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.chain.RecordRules;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.NameQuery;
import java.util.ArrayList;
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

/** Resolves names and serials to users, and a user to their current identity certificate. */
@Component
public final class UserResolver {
    private static final int MAX_CANDIDATES = 20;

    /** Each costs a signature check, and a name such as O=Bank A matches all of a member's. */
    private static final int MAX_CERTIFICATES = 500;

    private final Directory directory;
    private final CertificateStore certificates;

    UserResolver(Directory directory, CertificateStore certificates) {
        this.directory = directory;
        this.certificates = certificates;
    }

    /** The validated current identity of the one user that a serial or a name means to this caller. */
    public Chain resolve(String text, Name caller, CallContext call) {
        return directory.validate(
                current(validate(meant(text, caller, UserSearchResults::onlyCurrent, call), call), call)
                        .leaf()
                        .ref(),
                call);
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

    /** Validates an identity. If it has ended and its holder has a later one, the error names the later one. */
    Chain validate(CertificateRef identity, CallContext call) {
        try {
            return directory.validate(identity, call).requireIdentity();
        } catch (ProblemException e) {
            if (e.problemCode() != ProblemCode.CERTIFICATE_REVOKED
                    && e.problemCode() != ProblemCode.CERTIFICATE_EXPIRED) {
                throw e;
            }
            Chain ended = directory.chain(identity, call);
            Chain current = ended.certificate().isIdentity() ? current(ended, call) : ended;
            throw current.leaf().equals(ended.leaf())
                    ? e
                    : new ProblemException(
                            e.problemCode(),
                            e.detail() + "; its holder's current identity is " + current.certificate(),
                            e);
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
                        .map(identity -> describe(current(identity, name::matches, call)))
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
        Chain current = current(directory.chain(former, call).requireIdentity(), call);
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

    public Chain current(Chain identity, CallContext call) {
        return current(identity, subject -> true, call);
    }

    /**
     * The user's newest valid identity that has a KEM certificate, since a renewal's two certificates arrive one after
     * the other.
     */
    private Chain current(Chain identity, Predicate<Name> subjects, CallContext call) {
        Person person = Person.of(identity);
        List<CertificateRef> all = certificates.withUserId(person.userId(), call);
        if (all.size() == 1) {
            return identity;
        }
        RecordRules rules = directory.current(call);
        return all.stream()
                .filter(ref ->
                        Problems.refusal(() -> directory.good(ref, rules)).isEmpty())
                .map(ref -> directory.good(ref, rules))
                .filter(other -> Person.of(other).equals(person)
                        && subjects.test(other.certificate().subject()))
                .filter(other -> directory.currentKem(other, call).isPresent())
                .findFirst()
                .orElse(identity);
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

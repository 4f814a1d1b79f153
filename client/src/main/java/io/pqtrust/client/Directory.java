package io.pqtrust.client;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.api.kex.v1.FindUsersRequest;
import io.pqtrust.api.kex.v1.FindUsersResponse;
import io.pqtrust.api.kex.v1.GetUserRequest;
import io.pqtrust.api.kex.v1.IntrospectTokenRequest;
import io.pqtrust.api.kex.v1.Introspection;
import io.pqtrust.api.kex.v1.LoginServiceGrpc;
import io.pqtrust.api.kex.v1.SearchUsersRequest;
import io.pqtrust.api.kex.v1.SearchUsersResponse;
import io.pqtrust.api.kex.v1.User;
import io.pqtrust.api.kex.v1.UserServiceGrpc;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.client.internal.Pages;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.client.internal.trust.PinnedTrust;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.UserSearchResults;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.NameQuery;
import io.pqtrust.pki.x509.Serial;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What kex-service knows of users. Each {@link VerifiedUser} has been verified here, against the pinned trust. */
public final class Directory {
    /** Calls kex-service with someone's token. */
    interface Calls {
        <Q extends Message, R extends Message> R call(MethodDescriptor<Q, R> method, Q request);
    }

    /** Whom to look up: the holder of an identity, which may be known whole. */
    record Target(CertificateQuery identity, Optional<Certificate> exactly) {
        static Target of(Serial identity) {
            return new Target(CertificateQuery.of(identity), Optional.empty());
        }

        static Target of(Certificate identity) {
            return new Target(CertificateQuery.of(identity.serial()), Optional.of(identity));
        }
    }

    /** One device, and the answer in which the service gave its certificates. */
    record Answered(VerifiedUser device, User answer) {}

    /**
     * A user, and those of the user's devices that can receive a key.
     *
     * @param exact whether these are just the devices that the service gave for the identity that was named. If not, the
     *     service cannot tell from an envelope to them that they are still the right ones
     */
    record Found(VerifiedUser user, List<Answered> devices, boolean exact) {}

    /** Names the certificates that a lookup found for one device. */
    record Certificates(CertificateRef identity, Serial kem) {}

    /** A request can name only so much that the client holds. */
    private static final int MAX_HELD_DEVICES = 16;

    private final Calls kex;
    private final Supplier<PinnedTrust> trust;
    private final Name caller;

    /** For an operator, who belongs to no organisation. */
    Directory(Calls kex, Supplier<PinnedTrust> trust) {
        this(kex, trust, Name.EMPTY);
    }

    Directory(Calls kex, Supplier<PinnedTrust> trust, Name caller) {
        this.kex = kex;
        this.trust = trust;
        this.caller = caller;
    }

    /**
     * Finds the one user whose subject has these attributes, such as {@code CN=Bob,O=Bank B}. Text without an equals
     * sign is a common name. A name that gives no organisation is within the asking user's own. With an operator's token,
     * or asked by a user who has no organisation, it means only a user who has none either.
     *
     * @throws AmbiguousNameException if the name fits several users, counting those who have left
     */
    public VerifiedUser find(String name) {
        Arguments.required(name, "name");
        NameQuery query = qualified(name);
        FindUsersResponse found = search(query);
        VerifiedUser user = onlyCurrent(query, found);
        return withCandidates(found, () -> {
            UserSearchResults.requireMeant(query, user.subject());
            return user;
        });
    }

    /**
     * Finds a user by name, searching every organisation if the name gives none. Check the subject before you rely on
     * the answer.
     */
    public VerifiedUser findInAnyOrganisation(String name) {
        Arguments.required(name, "name");
        NameQuery query = RefusedException.checking(() -> NameQuery.parse(name));
        return onlyCurrent(query, search(query));
    }

    /** Finds the current certificates of the user who holds this identity, which must itself still be good. */
    public VerifiedUser find(Serial identity) {
        return find(CertificateQuery.of(identity));
    }

    /**
     * Finds a user by serial, optionally with the issuer's key hash, which tells apart two CAs' certificates with one
     * serial.
     */
    public VerifiedUser find(CertificateQuery identity) {
        Arguments.required(identity, "identity");
        return find(new Target(identity, Optional.empty()), false);
    }

    /** Finds a user by an identity certificate. Unlike a serial, no other CA can duplicate it. */
    public VerifiedUser find(Certificate identity) {
        Arguments.required(identity, "identity");
        return find(Target.of(identity), false);
    }

    /**
     * Finds a user to send to. Unlike {@link #find(CertificateQuery)}, it also takes the identity of a device that is
     * removed, expired or on hold, if the user has another. So it does not show that this identity is good.
     */
    public VerifiedUser findRecipient(CertificateQuery identity) {
        Arguments.required(identity, "identity");
        return find(new Target(identity, Optional.empty()), true);
    }

    /** As {@link #findRecipient(CertificateQuery)}, by an identity certificate. */
    public VerifiedUser findRecipient(Certificate identity) {
        Arguments.required(identity, "identity");
        return find(Target.of(identity), true);
    }

    private VerifiedUser find(Target target, boolean allowEnded) {
        return lookUp(target, allowEnded, List.of(), UnaryOperator.identity()).user();
    }

    /**
     * The users of every organisation whose common name starts with this text, in the order of their names. Case, accents
     * and spacing are ignored. Pages are fetched as you iterate. Each user is unverified until {@link #find(Candidate)}.
     */
    public Iterable<Candidate> search(String prefix) {
        return search(prefix, "");
    }

    /** The same within one organisation: {@code O=Bank B}, {@code Bank B} or {@code DC=bank,DC=example}. */
    public Iterable<Candidate> search(String prefix, String within) {
        Arguments.required(prefix, "prefix");
        Arguments.required(within, "within");
        return Pages.of(
                cursor -> search(SearchUsersRequest.newBuilder()
                        .setPrefix(prefix)
                        .setWithin(within)
                        .setCursor(cursor)
                        .build()),
                SearchUsersResponse::getUsersList,
                SearchUsersResponse::getNextCursor);
    }

    /** One page of a search. */
    public SearchUsersResponse search(SearchUsersRequest page) {
        Arguments.required(page, "page");
        return kex.call(UserServiceGrpc.getSearchUsersMethod(), page);
    }

    /** Those among whom {@link #find(String)} must choose: the present and former users with this name, unverified. */
    public FindUsersResponse candidates(String name) {
        Arguments.required(name, "name");
        return search(qualified(name));
    }

    /** Verifies a user whom a search listed, and that the subject which it showed is that user's. */
    public VerifiedUser find(Candidate listed) {
        Arguments.required(listed, "listed");
        VerifiedUser user = find(UserSearchResults.identityOf(listed));
        if (!user.subject().toString().equals(listed.getSubject())) {
            throw new RefusedException(ProblemCode.UNTRUSTED, "the service listed " + user + " under another subject");
        }
        return user;
    }

    /**
     * Checks a token that a user presented to an application. The answer comes from kex-service, unverified.
     *
     * @param audience the name that the application goes by, which the user must have logged in for
     * @return who the user is; empty unless the token is good now
     */
    public Optional<Introspection> introspect(String token, String audience) {
        Arguments.required(token, "token");
        Arguments.required(audience, "audience");
        if (!Connection.isValidHeaderValue(token)) {
            return Optional.empty();
        }
        Introspection answer = kex.call(
                LoginServiceGrpc.getIntrospectTokenMethod(),
                IntrospectTokenRequest.newBuilder()
                        .setToken(token)
                        .setClientId(audience)
                        .build());
        return Optional.of(answer)
                .filter(found -> found.getActive() && found.getAud().equals(audience));
    }

    /** The current certificates of a user who once held this identity, if the user has any that are good. */
    Optional<VerifiedUser> findAgain(Person user, CertificateRef former) {
        return kex
                .call(
                        UserServiceGrpc.getFindUsersMethod(),
                        FindUsersRequest.newBuilder()
                                .setFormerSerial(former.serial().toString())
                                .setIssuerKeyHash(former.issuerKeyHash())
                                .build())
                .getUsersList()
                .stream()
                .map(candidate -> find(RefusedException.checking(() -> UserSearchResults.identityOf(candidate))))
                .filter(found -> found.ref().equals(former) || found.person().equals(user))
                .findFirst();
    }

    /** The holder of exactly this identity, whether or not there is a later one. */
    VerifiedUser holder(CertificateQuery identity) {
        PinnedTrust.Held held = trust.get().heldOfUser(List.of(identity.serial()));
        return trust.get().verify(identity, ask(request(identity), held), held);
    }

    /** The user who holds or held this identity. Only its chain is checked, so the answer serves only for comparison. */
    VerifiedUser pastHolder(CertificateQuery identity, String sha256) {
        return chainOnly(
                identity,
                ask(request(identity).setSha256(sha256).setChainOnly(true)).getEvidence());
    }

    private VerifiedUser chainOnly(CertificateQuery identity, Evidence evidence) {
        return RefusedException.checking(() -> {
            List<CertificateRef> shown = evidence.getCertificatesList().stream()
                    .map(certificate -> CertificateRef.of(certificate.getId()))
                    .toList();
            return trust.get().verifyChain(identity.among(shown).orElseThrow(identity::notOnLedger), evidence);
        });
    }

    /** The one user who has ever had this name. Only the chain is checked, so the answer serves only for comparison. */
    VerifiedUser pastHolder(String name) {
        NameQuery query = qualified(name);
        FindUsersResponse found = search(query);
        VerifiedUser user = pastHolder(
                withCandidates(found, () -> UserSearchResults.identityOf(UserSearchResults.onlyEver(query, found))),
                "");
        return withCandidates(found, () -> {
            UserSearchResults.requireMeant(query, user.subject());
            return user;
        });
    }

    /** Adds the asking user's organisation to a name that gives none. */
    NameQuery qualified(String name) {
        return RefusedException.checking(() -> NameQuery.parse(name).askedBy(caller));
    }

    private FindUsersResponse search(NameQuery name) {
        return kex.call(
                UserServiceGrpc.getFindUsersMethod(),
                FindUsersRequest.newBuilder().setSubject(name.toString()).build());
    }

    private VerifiedUser onlyCurrent(NameQuery name, FindUsersResponse found) {
        VerifiedUser user = find(
                withCandidates(found, () -> UserSearchResults.identityOf(UserSearchResults.onlyCurrent(name, found))));
        if (!name.matches(user.subject())) {
            throw new RefusedException(ProblemCode.UNTRUSTED, "the service offered " + user + " for the name " + name);
        }
        return user;
    }

    /** Turns the refusal of an ambiguous name into an exception that lists the candidates. */
    private static <T> T withCandidates(FindUsersResponse found, Supplier<T> choice) {
        try {
            return RefusedException.checking(choice);
        } catch (RefusedException e) {
            throw e.is(ProblemCode.AMBIGUOUS) ? new AmbiguousNameException(e, UserSearchResults.all(found)) : e;
        }
    }

    /** A device as an earlier lookup found it, if its evidence is still good. It makes no call. */
    Optional<VerifiedUser> recall(Certificates found) {
        return trust.get().recall(found.identity, found.kem);
    }

    /**
     * Finds every device of a user, and follows a renewal of the one that was named.
     *
     * @param expected the identities that the answer is likely to have, whose evidence may be held
     * @param asking adds whatever else the caller asks for to each request
     */
    Found lookUp(
            Target target, boolean allowEnded, List<Serial> expected, UnaryOperator<GetUserRequest.Builder> asking) {
        PinnedTrust pinned = trust.get();
        PinnedTrust.Held held = held(target.identity, expected);
        GetUserRequest.Builder request =
                asking.apply(request(target.identity)).setDevices(true).setAllowEnded(allowEnded);
        target.exactly.ifPresent(identity -> request.setSha256(Sha256.hex(identity.der())));
        User answer = ask(request, held);
        boolean ended = allowEnded && answer.getEnded();
        VerifiedUser named =
                ended ? chainOnly(target.identity, answer.getEvidence()) : pinned.verify(target.identity, answer, held);
        if (target.exactly.isPresent() && !named.identity().equals(target.exactly.get())) {
            throw new RefusedException(
                    ProblemCode.UNTRUSTED,
                    "the service gave another certificate with the serial " + target.identity.serial() + ", from "
                            + named.identity().issuer());
        }
        var own = new Answered(named, answer);
        List<Answered> all = new ArrayList<>(List.of(ended ? own : renewal(own, asking)));
        for (User other : answer.getOtherDevicesList()) {
            CertificateQuery identity = RefusedException.checking(
                    () -> CertificateQuery.of(Serial.parse(other.getIdentity().getSerial())));
            VerifiedUser device = pinned.verify(identity, other, held);
            // Bare roots do not say which of them are one organisation's, so an honest service can fail this too.
            if (device.isSameUserAs(named)
                    && (keepsSubject(device, named) || keepsSubject(named, device))
                    && all.stream().noneMatch(earlier -> isSameDevice(earlier.device, device))) {
                all.add(new Answered(device, other));
            }
        }
        List<Answered> devices =
                all.stream().filter(found -> found.device.kem().isPresent()).toList();
        if (devices.isEmpty() && ended) {
            throw new RefusedException(
                    ProblemCode.UNTRUSTED,
                    "the service says that " + named + " is no longer good, and showed no other device of that user");
        }
        return new Found(
                devices.isEmpty()
                        ? named
                        : new VerifiedUser(
                                devices.stream().map(Answered::device).toList()),
                devices,
                !answer.hasRenewedAs() && all.size() == 1 + answer.getOtherDevicesCount());
    }

    private PinnedTrust.Held held(CertificateQuery named, List<Serial> others) {
        return trust.get()
                .heldOfUser(Stream.concat(Stream.of(named.serial()), others.stream())
                        .distinct()
                        .limit(MAX_HELD_DEVICES)
                        .toList());
    }

    /** The device's later certificates, if the service names any that the client may follow. */
    private Answered renewal(Answered named, UnaryOperator<GetUserRequest.Builder> asking) {
        if (!named.answer.hasRenewedAs()) {
            return named;
        }
        CertificateQuery later = RefusedException.checking(
                () -> CertificateQuery.of(named.answer.getRenewedAs(), named.answer.getRenewedIssuerKeyHash()));
        PinnedTrust.Held held = held(later, List.of());
        User answer = ask(asking.apply(request(later)), held);
        VerifiedUser renewed = trust.get().verify(later, answer, held);
        return mayFollow(renewed, named.device) ? new Answered(renewed, answer) : named;
    }

    /**
     * Keeps a service from leading a sender back to keys that the user has left, or on to another device or name.
     * Certificates are dated to the second, so a prompt renewal can tie.
     */
    private static boolean mayFollow(VerifiedUser renewed, VerifiedUser named) {
        return isSameDevice(renewed, named)
                && !renewed.identity().notBefore().isBefore(named.identity().notBefore())
                && keepsSubject(renewed, named);
    }

    private static boolean isSameDevice(VerifiedUser one, VerifiedUser other) {
        return one.isSameUserAs(other)
                && one.identity().deviceId().equals(other.identity().deviceId());
    }

    /** A pseudonym gains any attribute that the trust list has come to demand. */
    private static boolean keepsSubject(VerifiedUser later, VerifiedUser earlier) {
        boolean pseudonym = earlier.subject()
                .commonName()
                .equals(Optional.of(earlier.userId().toString()));
        return pseudonym
                ? later.subject().isWithin(earlier.subject())
                : later.subject().matches(earlier.subject());
    }

    private static GetUserRequest.Builder request(CertificateQuery identity) {
        return GetUserRequest.newBuilder()
                .setSerial(identity.serial().toString())
                .setIssuerKeyHash(identity.issuerKeyHash());
    }

    private User ask(GetUserRequest.Builder request, PinnedTrust.Held held) {
        return ask(request.setBrief(true).addAllKnown(held.hashes()));
    }

    private User ask(GetUserRequest.Builder request) {
        return kex.call(UserServiceGrpc.getGetUserMethod(), request.build());
    }
}

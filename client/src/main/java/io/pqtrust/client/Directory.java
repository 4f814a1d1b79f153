package io.pqtrust.client;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.FindUsersRequest;
import io.pqtrust.api.kex.v1.FindUsersResponse;
import io.pqtrust.api.kex.v1.GetUserRequest;
import io.pqtrust.api.kex.v1.IntrospectTokenRequest;
import io.pqtrust.api.kex.v1.Introspection;
import io.pqtrust.api.kex.v1.LoginServiceGrpc;
import io.pqtrust.api.kex.v1.User;
import io.pqtrust.api.kex.v1.UserServiceGrpc;
import io.pqtrust.api.record.v1.Evidence;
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
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** What kex-service knows of users. Each user that it returns has been verified here, against the pinned trust. */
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

    /** A user, and the answer in which the service gave that user's certificates. */
    record Found(VerifiedUser user, User answer) {}

    /** Names the certificates that a lookup found. */
    record Certificates(CertificateRef identity, Serial kem) {}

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
        return lookUp(new Target(identity, Optional.empty()), UnaryOperator.identity())
                .user();
    }

    /** Finds a user by an identity certificate. Unlike a serial, no other CA can duplicate it. */
    public VerifiedUser find(Certificate identity) {
        return lookUp(Target.of(identity), UnaryOperator.identity()).user();
    }

    /**
     * Checks a token that a user presented to an application. The answer comes from kex-service, unverified.
     *
     * @param audience the name that the application goes by, which the user must have logged in for
     * @return who the user is; empty unless the token is good now
     */
    public Optional<Introspection> introspect(String token, String audience) {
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
                .map(candidate -> holder(RefusedException.checking(() -> UserSearchResults.identityOf(candidate))))
                .filter(found -> found.ref().equals(former) || found.person().equals(user))
                .findFirst();
    }

    /** The holder of exactly this identity, whether or not there is a later one. */
    VerifiedUser holder(CertificateQuery identity) {
        return holder(identity, request(identity)).user();
    }

    private Found holder(CertificateQuery identity, GetUserRequest.Builder request) {
        PinnedTrust pinned = trust.get();
        PinnedTrust.Held held = pinned.heldOfUser(identity.serial());
        User answer = ask(request.setBrief(true).addAllKnown(held.hashes()));
        return new Found(pinned.verify(identity, answer, held), answer);
    }

    /** The user who holds or held this identity. Only its chain is checked, so the answer serves only for comparison. */
    VerifiedUser pastHolder(CertificateQuery identity, String sha256) {
        Evidence evidence =
                ask(request(identity).setSha256(sha256).setChainOnly(true)).getEvidence();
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
        VerifiedUser user = holder(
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

    /** The user as an earlier lookup found them, if its evidence is still good. It makes no call. */
    Optional<VerifiedUser> recall(Certificates found) {
        return trust.get().recall(found.identity, found.kem);
    }

    /** Follows a renewal. The function adds whatever else the caller asks for to each request. */
    Found lookUp(Target target, UnaryOperator<GetUserRequest.Builder> asking) {
        GetUserRequest.Builder request = asking.apply(request(target.identity));
        target.exactly.ifPresent(identity -> request.setSha256(Sha256.hex(identity.der())));
        Found named = holder(target.identity, request);
        if (target.exactly.isPresent() && !named.user.identity().equals(target.exactly.get())) {
            throw new RefusedException(
                    ProblemCode.UNTRUSTED,
                    "the service gave another certificate with the serial " + target.identity.serial() + ", from "
                            + named.user.identity().issuer());
        }
        if (!named.answer.hasRenewedAs()) {
            return named;
        }
        CertificateQuery later = RefusedException.checking(
                () -> CertificateQuery.of(named.answer.getRenewedAs(), named.answer.getRenewedIssuerKeyHash()));
        Found renewed = holder(later, asking.apply(request(later)));
        // Bare roots do not say which of them are one organisation's, so an honest service can fail this too.
        return renewed.user.isSameUserAs(named.user) && mayFollow(renewed.user, named.user) ? renewed : named;
    }

    /**
     * Keeps a service from leading a sender back to keys that the user has left, or on to another name. Certificates are
     * dated to the second, so a prompt renewal can tie. A pseudonym gains any attribute that the trust list has come to demand.
     */
    private static boolean mayFollow(VerifiedUser renewed, VerifiedUser named) {
        boolean pseudonym =
                named.subject().commonName().equals(Optional.of(named.userId().toString()));
        return !renewed.identity().notBefore().isBefore(named.identity().notBefore())
                && (pseudonym
                        ? renewed.subject().isWithin(named.subject())
                        : renewed.subject().matches(named.subject()));
    }

    private static GetUserRequest.Builder request(CertificateQuery identity) {
        return GetUserRequest.newBuilder()
                .setSerial(identity.serial().toString())
                .setIssuerKeyHash(identity.issuerKeyHash());
    }

    private User ask(GetUserRequest.Builder request) {
        return kex.call(UserServiceGrpc.getGetUserMethod(), request.build());
    }
}

package io.pqtrust.kex.directory;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.FindUsersRequest;
import io.pqtrust.api.kex.v1.FindUsersResponse;
import io.pqtrust.api.kex.v1.GetUserRequest;
import io.pqtrust.api.kex.v1.SearchUsersRequest;
import io.pqtrust.api.kex.v1.SearchUsersResponse;
import io.pqtrust.api.kex.v1.User;
import io.pqtrust.api.kex.v1.UserCertificate;
import io.pqtrust.api.kex.v1.UserServiceGrpc;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.v1.Access;
import io.pqtrust.kit.auth.Authorizer;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.Wakeups;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Device;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.x509.NameQuery;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

@Component
final class UserApi implements Api {
    private final Directory directory;
    private final UserResolver users;
    private final CertificateStore certificates;
    private final PrekeySource prekeys;
    private final UserSearch search;

    UserApi(
            Directory directory,
            UserResolver users,
            CertificateStore certificates,
            PrekeySource prekeys,
            UserSearch search) {
        this.directory = directory;
        this.users = users;
        this.certificates = certificates;
        this.prekeys = prekeys;
        this.search = search;
    }

    @Override
    public ServiceDescriptor service() {
        return UserServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                // Before the route with a serial, which would take its path.
                Rpc.of(UserServiceGrpc.getSearchUsersMethod(), this::search),
                Rpc.of(UserServiceGrpc.getGetUserMethod(), this::get),
                Rpc.of(UserServiceGrpc.getFindUsersMethod(), this::find));
    }

    private void labelByCaller(CallContext call) {
        if (call.caller().access() == Access.ACCESS_USER) {
            call.algorithm(directory.caller(call).certificate().publicKey().algorithm());
        }
    }

    private SearchUsersResponse search(SearchUsersRequest request, CallContext call) {
        labelByCaller(call);
        return search.search(request, call);
    }

    private FindUsersResponse find(FindUsersRequest request, CallContext call) {
        labelByCaller(call);
        if (request.getFormerSerial().isEmpty()) {
            return users.named(NameQuery.parse(request.getSubject()), call);
        }
        if (!request.getSubject().isEmpty()) {
            throw new ProblemException(ProblemCode.INVALID_REQUEST, "give subject or formerSerial, not both");
        }
        return users.holderOf(
                certificates.withSerial(
                        CertificateQuery.of(request.getFormerSerial(), request.getIssuerKeyHash()), call),
                call);
    }

    private record Found(Chain identity, Optional<Chain> kem, boolean ended) {}

    private User get(GetUserRequest request, CallContext call) {
        Known known = Known.of(request.getKnownList());
        if (request.getPrekeys() > 0) {
            Authorizer.requireRole(List.of(Access.ACCESS_USER), call.caller());
        }
        Optional<Serial> awaited = Optional.of(request.getWaitForKem())
                .filter(text -> !text.isEmpty())
                .map(Serial::parse);
        Found found = directory.await(
                Wakeups.limit(request.getWaitMillis()),
                () -> lookUp(request, call),
                so -> awaited.isEmpty()
                        || awaited.equals(so.kem().map(kem -> kem.certificate().serial())),
                call);
        Chain identity = found.identity();
        call.algorithm(found.kem().orElse(identity).certificate().publicKey().algorithm());

        User.Builder user = device(found, request, known, call);
        if (request.getChainOnly()) {
            return user.build();
        }
        Chain current = users.current(identity, call);
        if (!current.leaf().ref().equals(identity.leaf().ref())) {
            user.setRenewedAs(current.certificate().serial().toString())
                    .setRenewedIssuerKeyHash(current.leaf().ref().issuerKeyHash());
        }
        if (request.getDevices()) {
            for (Chain kem : users.devices(Person.of(identity), call)) {
                if (!Device.of(kem).equals(Device.of(identity))) {
                    user.addOtherDevices(
                            device(new Found(kem.requireKem(), Optional.of(kem), false), request, known, call));
                }
            }
        }
        return user.build();
    }

    /** One device's certificates, with their evidence and prekeys. */
    private User.Builder device(Found found, GetUserRequest request, Known known, CallContext call) {
        Chain identity = found.identity();
        Chain leaf = found.kem().orElse(identity);
        Evidence evidence =
                directory.evidence(leaf, request.getChainOnly() || found.ended() ? List.of() : leaf.supervised(), call);
        var user = User.newBuilder()
                .setUserId(identity.certificate().userId().orElseThrow().toString())
                .setSubject(identity.certificate().subject().toString())
                .setIdentity(describe(identity, request.getBrief()))
                .setEnded(found.ended())
                .setEvidenceHash(Known.hashOf(evidence));
        known.lacking(evidence, user.getEvidenceHash()).ifPresent(user::setEvidence);
        found.kem().ifPresent(kem -> user.setKem(describe(kem, request.getBrief())));
        if (found.kem().isPresent() && request.getPrekeys() > 0) {
            user.addAllPrekeys(
                    prekeys.offer(leaf.leaf().ref(), request.getPrekeys(), request.getHeldPrekeysList(), known, call));
        }
        return user;
    }

    private Found lookUp(GetUserRequest request, CallContext call) {
        CertificateQuery asked = CertificateQuery.of(request.getSerial(), request.getIssuerKeyHash());
        CertificateRef ref = request.getSha256().isEmpty()
                ? certificates.withSerial(asked, call)
                : certificates.withHash(asked.serial(), request.getSha256(), call);
        if (request.getChainOnly()) {
            return new Found(directory.chain(ref, call).requireIdentity(), Optional.empty(), false);
        }
        UserResolver.Addressed named = request.getDevices() && request.getAllowEnded()
                ? users.addressed(ref, call)
                : new UserResolver.Addressed(users.validate(ref, call), false);
        return new Found(named.identity(), directory.currentKem(named.identity(), call), named.ended());
    }

    private static UserCertificate describe(Chain chain, boolean brief) {
        var certificate = chain.certificate();
        return UserCertificate.newBuilder()
                .setSerial(certificate.serial().toString())
                .setAlgorithm(certificate.publicKey().algorithm().name())
                .setPem(brief ? "" : certificate.pem())
                .build();
    }
}

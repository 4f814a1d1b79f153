package io.pqtrust.kex.directory;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.FindUsersRequest;
import io.pqtrust.api.kex.v1.FindUsersResponse;
import io.pqtrust.api.kex.v1.GetUserRequest;
import io.pqtrust.api.kex.v1.User;
import io.pqtrust.api.kex.v1.UserCertificate;
import io.pqtrust.api.kex.v1.UserServiceGrpc;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.x509.NameQuery;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

@Component
final class UserApi implements Api {
    private final Directory directory;
    private final UserResolver users;
    private final CertificateStore certificates;

    UserApi(Directory directory, UserResolver users, CertificateStore certificates) {
        this.directory = directory;
        this.users = users;
        this.certificates = certificates;
    }

    @Override
    public ServiceDescriptor service() {
        return UserServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(UserServiceGrpc.getGetUserMethod(), this::get),
                Rpc.of(UserServiceGrpc.getFindUsersMethod(), this::find));
    }

    private FindUsersResponse find(FindUsersRequest request, CallContext call) {
        if (request.getFormerSerial().isEmpty()) {
            return users.named(NameQuery.parse(request.getSubject()), call);
        }
        if (!request.getSubject().isEmpty()) {
            throw new ProblemException(ProblemCode.INVALID_REQUEST, "give subject or formerSerial, not both");
        }
        return users.holderOf(
                certificates.withSerial(CertificateQuery.of(request.getFormerSerial(), request.getIssuerKeyHash())),
                call);
    }

    private User get(GetUserRequest request, CallContext call) {
        CertificateQuery asked = CertificateQuery.of(request.getSerial(), request.getIssuerKeyHash());
        CertificateRef ref = request.getSha256().isEmpty()
                ? certificates.withSerial(asked)
                : certificates.withHash(asked.serial(), request.getSha256());
        Chain identity = request.getChainOnly() ? users.chainOf(ref, call) : users.validate(ref, call);
        var user = User.newBuilder()
                .setUserId(identity.certificate().userId().orElseThrow().toString())
                .setSubject(identity.certificate().subject().toString())
                .setIdentity(describe(identity));
        if (request.getChainOnly()) {
            return user.setEvidence(directory.evidence(identity, List.of(), call))
                    .build();
        }
        Optional<Chain> kem = directory.currentKem(identity, call);
        user.setEvidence(directory.evidence(kem.orElse(identity), call));
        kem.ifPresent(chain -> user.setKem(describe(chain)));
        Chain current = users.current(identity, call);
        if (!current.leaf().equals(identity.leaf())) {
            user.setRenewedAs(current.certificate().serial().toString())
                    .setRenewedIssuerKeyHash(current.leaf().ref().issuerKeyHash());
        }
        return user.build();
    }

    private static UserCertificate describe(Chain chain) {
        var certificate = chain.certificate();
        return UserCertificate.newBuilder()
                .setSerial(certificate.serial().toString())
                .setAlgorithm(certificate.publicKey().algorithm().name())
                .setPem(certificate.pem())
                .build();
    }
}

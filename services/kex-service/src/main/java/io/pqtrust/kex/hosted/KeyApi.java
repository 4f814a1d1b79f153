package io.pqtrust.kex.hosted;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.Deposit;
import io.pqtrust.api.kex.v1.KeyServiceGrpc;
import io.pqtrust.api.kex.v1.WithdrawKeysRequest;
import io.pqtrust.kex.directory.CertificateStore;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.CertificateRef;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class KeyApi implements Api {
    private final Directory directory;
    private final CertificateStore certificates;
    private final DepositHandler depositHandler;
    private final DepositStore deposits;
    private final PasswordLogin passwordLogin;
    private final HostedSender sender;
    private final HostedReceiver receiver;

    KeyApi(
            Directory directory,
            CertificateStore certificates,
            DepositHandler depositHandler,
            DepositStore deposits,
            PasswordLogin passwordLogin,
            HostedSender sender,
            HostedReceiver receiver) {
        this.directory = directory;
        this.certificates = certificates;
        this.depositHandler = depositHandler;
        this.deposits = deposits;
        this.passwordLogin = passwordLogin;
        this.sender = sender;
        this.receiver = receiver;
    }

    @Override
    public ServiceDescriptor service() {
        return KeyServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(
                        KeyServiceGrpc.getDepositKeysMethod(),
                        (request, call) -> depositHandler.deposit(
                                certificates.claimed(
                                        CertificateQuery.of(request.getSerial(), request.getIssuerKeyHash()), call),
                                request,
                                call)),
                Rpc.of(KeyServiceGrpc.getLoginByPasswordMethod(), passwordLogin::login),
                Rpc.of(KeyServiceGrpc.getLoginByNameMethod(), passwordLogin::loginByName),
                Rpc.of(
                        KeyServiceGrpc.getEncapsulateMethod(),
                        (request, call) -> sender.encapsulate(
                                CertificateRef.parse(call.caller().id()), keys(call.caller()), request, call)),
                Rpc.of(
                        KeyServiceGrpc.getDecapsulateMethod(),
                        (request, call) -> receiver.decapsulate(
                                CertificateRef.parse(call.caller().id()),
                                keys(call.caller()),
                                EnvelopeId.parse(request.getId()),
                                request.getFrom(),
                                call)),
                Rpc.of(KeyServiceGrpc.getWithdrawKeysMethod(), this::withdraw));
    }

    /** A user's later identity may withdraw an earlier one's keys, as after a renewal. */
    private Deposit withdraw(WithdrawKeysRequest request, CallContext call) {
        Caller caller = call.caller();
        CertificateRef identity =
                certificates.withSerial(CertificateQuery.of(request.getSerial(), request.getIssuerKeyHash()), call);
        if (caller.isOperator()) {
            caller.scope().requireEverything("withdraw a user's hosted keys");
        } else if (!Person.of(directory.chain(identity, call)).equals(Person.of(directory.caller(call)))) {
            throw new ProblemException(
                    ProblemCode.FORBIDDEN,
                    "certificate " + identity.serial() + " is another user's, and so are its keys");
        }
        return deposits.withdraw(identity, call);
    }

    private UserKeys keys(Caller user) {
        return deposits.unlock(user.token().orElseThrow());
    }
}

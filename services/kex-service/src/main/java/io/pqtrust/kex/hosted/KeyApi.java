package io.pqtrust.kex.hosted;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.Deposit;
import io.pqtrust.api.kex.v1.KeyServiceGrpc;
import io.pqtrust.api.kex.v1.LoginByPasswordRequest;
import io.pqtrust.api.kex.v1.UserToken;
import io.pqtrust.api.kex.v1.WithdrawKeysRequest;
import io.pqtrust.kex.directory.CertificateStore;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kex.directory.UserResolver;
import io.pqtrust.kex.login.LoginUrls;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.chain.RecordRules;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.CertificateRef;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class KeyApi implements Api {
    private final Directory directory;
    private final CertificateStore certificates;
    private final UserResolver users;
    private final DepositHandler intake;
    private final DepositStore deposits;
    private final HostedExchanges exchanges;
    private final FallbackPrekeyRotation prekeys;
    private final LoginUrls urls;

    KeyApi(
            Directory directory,
            CertificateStore certificates,
            DepositHandler intake,
            UserResolver users,
            DepositStore deposits,
            HostedExchanges exchanges,
            FallbackPrekeyRotation prekeys,
            LoginUrls urls) {
        this.directory = directory;
        this.certificates = certificates;
        this.intake = intake;
        this.users = users;
        this.deposits = deposits;
        this.exchanges = exchanges;
        this.prekeys = prekeys;
        this.urls = urls;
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
                        (request, call) -> intake.deposit(
                                claimed(request.getSerial(), request.getIssuerKeyHash()), request, call)),
                Rpc.of(KeyServiceGrpc.getLoginByPasswordMethod(), (request, call) -> login(request, call)),
                Rpc.of(
                        KeyServiceGrpc.getEncapsulateMethod(),
                        (request, call) -> exchanges.encapsulate(
                                CertificateRef.parse(call.caller().id()), keys(call.caller()), request, call)),
                Rpc.of(
                        KeyServiceGrpc.getDecapsulateMethod(),
                        (request, call) -> exchanges.decapsulate(
                                CertificateRef.parse(call.caller().id()),
                                keys(call.caller()),
                                EnvelopeId.parse(request.getId()),
                                request.getFrom(),
                                call)),
                Rpc.of(KeyServiceGrpc.getWithdrawKeysMethod(), this::withdraw));
    }

    private UserToken login(LoginByPasswordRequest request, CallContext call) {
        urls.require(request.getService());
        CertificateRef identity = claimed(request.getSerial(), request.getIssuerKeyHash());
        Chain user = directory.vouch(identity).requireIdentity();
        DepositStore.Login login = deposits.login(identity, request.getPassword(), request.getAudience(), call);
        Chain current = users.current(user);
        if (directory.currentKem(current).filter(login.keys()::holdsKeysOf).isEmpty()) {
            prekeys.afterLogin(user, login.keys(), call);
        } else if (deposits.passOn(identity, current.leaf())) {
            prekeys.afterRenewal(current, login.keys(), call);
        } else {
            prekeys.afterLogin(current, login.keys(), call);
        }
        return login.token();
    }

    /** A user's later identity may withdraw an earlier one's keys, as after a renewal. */
    private Deposit withdraw(WithdrawKeysRequest request, CallContext call) {
        Caller caller = call.caller();
        CertificateRef identity =
                certificates.withSerial(CertificateQuery.of(request.getSerial(), request.getIssuerKeyHash()));
        if (caller.isOperator()) {
            caller.scope().requireEverything("withdraw a user's hosted keys");
        } else if (!holder(identity).equals(holder(CertificateRef.parse(caller.id())))) {
            throw new ProblemException(
                    ProblemCode.FORBIDDEN,
                    "certificate " + identity.serial() + " is another user's, and so are its keys");
        }
        return deposits.withdraw(identity);
    }

    private Person holder(CertificateRef identity) {
        RecordRules rules = directory.current();
        return Person.of(
                Chain.verify(identity, rules.registry(), rules.consortium().trust()));
    }

    private CertificateRef claimed(String serial, String issuerKeyHash) {
        return certificates.claimed(CertificateQuery.of(serial, issuerKeyHash));
    }

    private UserKeys keys(Caller user) {
        return deposits.unlock(user.token().orElseThrow());
    }
}

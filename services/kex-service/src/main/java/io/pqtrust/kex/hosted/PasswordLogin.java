package io.pqtrust.kex.hosted;

import io.pqtrust.api.kex.v1.LoginByPasswordRequest;
import io.pqtrust.api.kex.v1.UserToken;
import io.pqtrust.kex.directory.CertificateStore;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kex.directory.UserResolver;
import io.pqtrust.kex.login.LoginUrls;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.CertificateRef;
import org.springframework.stereotype.Component;

/** Logs a hosted user in by password, and maintains their prekeys while their keys are unlocked. */
@Component
final class PasswordLogin {
    private final LoginUrls urls;
    private final CertificateStore certificates;
    private final Directory directory;
    private final UserResolver users;
    private final DepositStore deposits;
    private final FallbackPrekeyRotation rotation;

    PasswordLogin(
            LoginUrls urls,
            CertificateStore certificates,
            Directory directory,
            UserResolver users,
            DepositStore deposits,
            FallbackPrekeyRotation rotation) {
        this.urls = urls;
        this.certificates = certificates;
        this.directory = directory;
        this.users = users;
        this.deposits = deposits;
        this.rotation = rotation;
    }

    UserToken login(LoginByPasswordRequest request, CallContext call) {
        urls.require(request.getService());
        CertificateRef identity =
                certificates.claimed(CertificateQuery.of(request.getSerial(), request.getIssuerKeyHash()), call);
        Chain user = directory.validate(identity, call).requireIdentity();
        call.algorithm(user.certificate().publicKey().algorithm());
        call.signature(user.certificate().publicKey().algorithm());
        DepositStore.Login login = deposits.login(identity, request.getPassword(), request.getAudience(), call);
        Chain current = users.current(user, call);
        if (directory
                .currentKem(current, call)
                .filter(login.keys()::holdsKeysOf)
                .isEmpty()) {
            rotation.afterLogin(user, login.keys(), call);
        } else if (deposits.copyToRenewal(identity, current.leaf(), call)) {
            rotation.afterRenewal(current, login.keys(), call);
        } else {
            rotation.afterLogin(current, login.keys(), call);
        }
        return login.token();
    }
}

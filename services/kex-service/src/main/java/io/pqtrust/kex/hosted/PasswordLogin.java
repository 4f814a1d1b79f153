package io.pqtrust.kex.hosted;

import io.pqtrust.api.kex.v1.HostedLogin;
import io.pqtrust.api.kex.v1.LoginByNameRequest;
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
import io.pqtrust.pki.x509.NameQuery;
import org.springframework.stereotype.Component;

/** Logs a hosted user in by password, and maintains their prekeys while their keys are unlocked. */
@Component
final class PasswordLogin {
    private final LoginUrls urls;
    private final CertificateStore certificates;
    private final Directory directory;
    private final UserResolver users;
    private final DepositStore deposits;
    private final HostedNames names;
    private final FallbackPrekeyRotation rotation;

    PasswordLogin(
            LoginUrls urls,
            CertificateStore certificates,
            Directory directory,
            UserResolver users,
            DepositStore deposits,
            HostedNames names,
            FallbackPrekeyRotation rotation) {
        this.urls = urls;
        this.certificates = certificates;
        this.directory = directory;
        this.users = users;
        this.deposits = deposits;
        this.names = names;
        this.rotation = rotation;
    }

    UserToken login(LoginByPasswordRequest request, CallContext call) {
        urls.require(request.getService());
        CertificateRef identity =
                certificates.claimed(CertificateQuery.of(request.getSerial(), request.getIssuerKeyHash()), call);
        Chain user = validate(identity, call);
        return finish(user, deposits.open(identity, request.getPassword(), call), request.getAudience(), call);
    }

    /** Only whoever has the password learns why the user cannot log in now, as during a hold. */
    HostedLogin loginByName(LoginByNameRequest request, CallContext call) {
        urls.require(request.getService());
        DepositStore.Opened opened = names.open(NameQuery.parse(request.getName()), request.getPassword(), call);
        Chain user = validate(opened.identity(), call);
        UserToken token = finish(user, opened, request.getAudience(), call);
        return HostedLogin.newBuilder()
                .setToken(token.getToken())
                .setExpiresAt(token.getExpiresAt())
                .setUser(UserResolver.describe(user))
                .build();
    }

    private Chain validate(CertificateRef identity, CallContext call) {
        Chain user = directory.validate(identity, call).requireIdentity();
        call.algorithm(user.certificate().publicKey().algorithm());
        call.signature(user.certificate().publicKey().algorithm());
        return user;
    }

    private UserToken finish(Chain user, DepositStore.Opened opened, String audience, CallContext call) {
        UserToken token = deposits.login(opened, audience, call);
        UserKeys keys = UserKeys.decode(opened.keys());
        Chain current = users.current(user, call);
        if (directory.currentKem(current, call).filter(keys::holdsKeysOf).isEmpty()) {
            rotation.afterLogin(user, keys, call);
        } else if (deposits.copyToRenewal(opened.identity(), current.leaf(), call)) {
            rotation.afterRenewal(current, keys, call);
        } else {
            rotation.afterLogin(current, keys, call);
        }
        return token;
    }
}

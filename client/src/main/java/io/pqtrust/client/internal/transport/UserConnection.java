package io.pqtrust.client.internal.transport;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.AnswerLoginRequest;
import io.pqtrust.api.kex.v1.CreateLoginRequest;
import io.pqtrust.api.kex.v1.GetUserRequest;
import io.pqtrust.api.kex.v1.Login;
import io.pqtrust.api.kex.v1.LoginServiceGrpc;
import io.pqtrust.api.kex.v1.User;
import io.pqtrust.api.kex.v1.UserServiceGrpc;
import io.pqtrust.api.kex.v1.UserToken;
import io.pqtrust.client.LoginToken;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.UnreachableException;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.LoginProof;
import io.pqtrust.pki.x509.Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Calls kex-service as one user, logging in whenever there is no token that it accepts. */
public final class UserConnection {
    private static final Duration RENEW_BEFORE_EXPIRY = Duration.ofSeconds(10);

    private final Connection kex;
    private final UnlockedWallet user;
    private final CertificateRef self;
    private final Settings settings;
    private volatile @Nullable LoginToken held;
    private volatile String consortium = "";
    private volatile long serviceSeconds;
    private volatile Consumer<String> afterLogin = audience -> {};

    public UserConnection(Connection kex, UnlockedWallet user, Settings settings) {
        this.kex = kex;
        this.user = user;
        this.self = user.wallet().identity().ref();
        this.settings = settings;
    }

    /** Calls the listener with the audience of each successful login. */
    public void afterLogin(Consumer<String> listener) {
        afterLogin = listener;
    }

    public LoginToken login(String audience) {
        LoginToken token = authenticate(audience, 0);
        afterLogin.accept(audience);
        return token;
    }

    private LoginToken authenticate(String audience, int waitMillis) {
        for (int attempt = 1; ; attempt++) {
            try {
                return answerChallenge(audience, waitMillis);
            } catch (RefusedException e) {
                // An answer works once, so if its token was lost on the way back only a new challenge helps.
                if (!e.is(ProblemCode.UNKNOWN_CHALLENGE)) {
                    throw e;
                }
                if (attempt == Connection.ATTEMPTS) {
                    throw new UnreachableException(
                            "kex-service lost the challenge or the token of " + attempt + " logins in a row", e);
                }
            }
        }
    }

    private LoginToken answerChallenge(String audience, int waitMillis) {
        kex.requireConfidential();
        Certificate identity = user.wallet().identity().certificate();
        String service = kex.loginUrl();
        Login challenge = kex.callAsAnyone(
                LoginServiceGrpc.getCreateLoginMethod(),
                CreateLoginRequest.newBuilder()
                        .setSerial(identity.serial().toString())
                        .setIssuerKeyHash(self.issuerKeyHash())
                        .setWaitMillis(waitMillis)
                        .setAudience(audience)
                        .setService(service)
                        .build());
        // Otherwise one service could have the user sign another's challenge, and log in there.
        if (!challenge.getAudience().equals(audience) || !challenge.getService().equals(service)) {
            throw new RefusedException(
                    ProblemCode.UNTRUSTED,
                    "the login challenge is for \"%s\" at \"%s\", not for \"%s\" at \"%s\", so it was not signed"
                            .formatted(challenge.getAudience(), challenge.getService(), audience, service));
        }
        UserToken answer = kex.callAsAnyone(
                LoginServiceGrpc.getAnswerLoginMethod(),
                AnswerLoginRequest.newBuilder()
                        .setId(challenge.getId())
                        .setSignature(
                                ByteString.copyFrom(user.identityKey().sign(LoginProof.message(challenge, identity))))
                        .build());
        LoginToken token = LoginToken.of(answer);
        if (audience.equals(settings.login().audience())) {
            consortium = challenge.getConsortium();
            serviceSeconds = challenge.getExpiresAt().getSeconds();
            held = token;
        }
        return token;
    }

    public <Q extends Message, R extends Message> R call(MethodDescriptor<Q, R> method, Q request) {
        return call(method, request, Connection.newIdempotencyKey(method));
    }

    public <Q extends Message, R extends Message> R call(
            MethodDescriptor<Q, R> method, Q request, String idempotencyKey) {
        LoginToken token = held;
        if (token != null
                && settings.clock().instant().plus(RENEW_BEFORE_EXPIRY).isBefore(token.expiresAt())) {
            try {
                return kex.call(method, request, token.value(), idempotencyKey);
            } catch (RefusedException e) {
                // The service's clock decides. If the user was revoked, logging in again gives that reason.
                if (!e.is(ProblemCode.INVALID_TOKEN)) {
                    throw e;
                }
            }
        }
        return kex.call(method, request, login(settings.login().audience()).value(), idempotencyKey);
    }

    /** The consortium that the service named at the last login. A false one only gets the signed records rejected. */
    public String consortium() {
        return consortium;
    }

    /**
     * The time to delete keys by: this machine's, but no later than the end of the service's last login challenge. So one
     * clock that runs ahead, here or there, deletes nothing early.
     */
    public Instant safeDeletionTime() {
        return Instant.ofEpochSecond(
                Math.max(0, Math.min(settings.clock().instant().getEpochSecond(), serviceSeconds)));
    }

    /** A stream ends with its token, so it starts with a new one. */
    public <Q extends Message, R extends Message> EventQueue<R> stream(MethodDescriptor<Q, R> method, Q request) {
        return kex.stream(method, request, login(settings.login().audience()).value());
    }

    /** What the service says of this user, unverified, once it knows both of the wallet's certificates or the wait is over. */
    public User awaitSelf(int waitMillis) {
        if (held == null) {
            authenticate(settings.login().audience(), waitMillis);
        }
        return call(
                UserServiceGrpc.getGetUserMethod(),
                GetUserRequest.newBuilder()
                        .setSerial(self.serial().toString())
                        .setIssuerKeyHash(self.issuerKeyHash())
                        .setWaitMillis(waitMillis)
                        .setWaitForKem(user.wallet().kem().serial().toString())
                        .setBrief(true)
                        .build());
    }
}

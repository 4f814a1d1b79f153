package io.pqtrust.kex.login;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.CreateLoginRequest;
import io.pqtrust.api.kex.v1.Login;
import io.pqtrust.api.kex.v1.UserToken;
import io.pqtrust.kex.directory.CertificateStore;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.database.Wakeups;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.LoginProof;
import io.pqtrust.pki.x509.Certificate;
import java.util.Optional;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.stereotype.Component;

/** Login by challenge and response. It takes one signature check and one write, which concurrent logins share. */
@Component
final class Logins {
    private final Directory directory;
    private final CertificateStore certificates;
    private final Challenges challenges;
    private final UserTokens tokens;
    private final LoginUrls urls;
    private final GroupCommit commits;

    Logins(
            Directory directory,
            CertificateStore certificates,
            Challenges challenges,
            UserTokens tokens,
            LoginUrls urls,
            GroupCommit commits) {
        this.directory = directory;
        this.certificates = certificates;
        this.challenges = challenges;
        this.tokens = tokens;
        this.urls = urls;
        this.commits = commits;
    }

    Login challenge(CreateLoginRequest request, CallContext call) {
        CertificateQuery claimed = CertificateQuery.of(request.getSerial(), request.getIssuerKeyHash());
        String audience = tokens.audience(request.getAudience());
        String service = urls.require(request.getService());
        Chain identity = directory.await(
                Wakeups.limit(request.getWaitMillis()),
                () -> directory
                        .validate(certificates.claimed(claimed, call), call)
                        .requireIdentity(),
                _ -> true,
                call);
        label(identity.certificate(), call);
        return challenges.create(identity.leaf().ref(), audience, service, call);
    }

    /** Storing the token is what uses the challenge up, so a wrong answer does not, and two right ones yield one token. */
    UserToken answer(String id, ByteString signature, CallContext call) {
        Challenges.Challenge posed = challenges.read(id, call).orElseThrow(Logins::unknownChallenge);
        Login challenge = posed.login();
        Certificate identity = directory.validate(posed.identity(), call).certificate();
        label(identity, call);
        if (!identity.publicKey().verifies(LoginProof.message(challenge, identity), signature.toByteArray())) {
            throw new ProblemException(
                    ProblemCode.CHALLENGE_FAILED,
                    "the signature does not verify under " + identity
                            + "; it must name this service, as those of pqtrust 0.1.0 do not");
        }
        try {
            UserToken token = commits.together(
                    call,
                    () -> tokens.issue(
                            posed.identity(), challenge.getAudience(), Optional.of(challenge.getNonce()), call));
            call.authenticated();
            return token;
        } catch (DuplicateKeyException answered) {
            throw unknownChallenge();
        }
    }

    private static void label(Certificate identity, CallContext call) {
        call.algorithm(identity.publicKey().algorithm());
        call.signature(identity.publicKey().algorithm());
    }

    private static ProblemException unknownChallenge() {
        return new ProblemException(
                ProblemCode.UNKNOWN_CHALLENGE, "this challenge is unknown, answered or expired; start the login again");
    }
}

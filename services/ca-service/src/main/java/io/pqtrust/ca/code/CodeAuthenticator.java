package io.pqtrust.ca.code;

import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.api.v1.Access;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.auth.Authenticator;
import io.pqtrust.kit.auth.BearerToken;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.record.CodeText;
import io.pqtrust.pki.x509.CertificateRequest;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Lets a code stand in for a token, on the routes that say so. Whether it is still open is judged when it is spent. */
@Component
public final class CodeAuthenticator implements Authenticator {
    private final CodeStore codes;
    private final CodeRedemption redemption;

    CodeAuthenticator(CodeStore codes, CodeRedemption redemption) {
        this.codes = codes;
        this.redemption = redemption;
    }

    @Override
    public Optional<Caller> authenticate(BearerToken token, CallContext call) {
        if (!CodeText.resembles(token.reveal())) {
            return Optional.empty();
        }
        return Optional.of(new Caller(
                        Access.ACCESS_CODE,
                        "code " + codes.lookUp(token.reveal()).getId())
                .presenting(token));
    }

    public EnrollmentCode codeOf(Caller bearer) {
        return codes.lookUp(bearer.token().orElseThrow().reveal());
    }

    public StoredCertificate redeem(CertificateRequest request, CallContext call) {
        return redemption.redeem(call.caller().token().orElseThrow().reveal(), request, call);
    }
}

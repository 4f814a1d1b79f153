package io.pqtrust.chaincode;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.confidential.v1.Call;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.trust.Consortium;
import java.time.Duration;
import java.time.Instant;

/** Authenticates the users and CAs who sign calls to the confidential contracts. */
record CallerAuthenticator(WorldState transaction, CaReader certificates) {
    /** Limits how long someone who saw a signed request can replay it. */
    private static final Duration FRESH = Duration.ofMinutes(5);

    /** Far above the largest valid request. It is needed because the whole signed request goes into a block. */
    private static final int MAX_REQUEST_BYTES = 256 << 10;

    CallerAuthenticator(WorldState transaction) {
        this(transaction, new CaReader(transaction));
    }

    /** Returns the identity that signed the request, after checking that it is valid now. */
    Chain admit(Purpose purpose, Signed request, Call call) {
        requireCurrent(request, call);
        return requireSigned(purpose, request, certificates.identity(CertificateRef.of(call.getSigner())));
    }

    /** The same for a request that a CA signed. */
    Chain admitAuthority(Purpose purpose, Signed request, Call call) {
        requireCurrent(request, call);
        CertificateRef ref = CertificateRef.of(call.getSigner());
        if (certificates.certificate(ref).isEmpty()) {
            throw new ProblemException(
                    ProblemCode.UNKNOWN_ISSUER, "the CA " + ref.serial() + " is not on " + transaction.channel());
        }
        Chain signer = Chain.verify(
                ref, certificates, certificates.rulesFor(ref).consortium().trust());
        if (!signer.certificate().isCa() || signer.certificate().userId().isPresent()) {
            throw new ProblemException(ProblemCode.FORBIDDEN, signer.certificate() + " is not a CA's");
        }
        return requireSigned(purpose, request, signer);
    }

    private void requireCurrent(Signed request, Call call) {
        if (request.getSerializedSize() > MAX_REQUEST_BYTES) {
            throw new ProblemException(
                    ProblemCode.TOO_LARGE, "a signed request may have " + MAX_REQUEST_BYTES + " bytes");
        }
        if (!call.getChannel().equals(transaction.channel())) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "the request was signed for the channel " + call.getChannel() + ", not " + transaction.channel());
        }
        Instant signed = Timestamps.toInstant(call.getTime());
        if (Duration.between(signed, transaction.time()).abs().compareTo(FRESH) > 0) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "the request is dated " + signed + ", more than " + FRESH.toMinutes()
                            + " minutes from now; sign it again, or check the signer's clock");
        }
    }

    private Chain requireSigned(Purpose purpose, Signed request, Chain signer) {
        purpose.verify(consortium(signer).id(), request, signer.certificate());
        return signer.requireGood(certificates, transaction.time());
    }

    Consortium consortium(Chain caller) {
        return certificates.rulesFor(caller.leaf().ref()).consortium();
    }
}

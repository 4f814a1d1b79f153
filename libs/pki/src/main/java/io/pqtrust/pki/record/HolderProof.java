package io.pqtrust.pki.record;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateRequest;

/** What a holder signs to renew or revoke a certificate. Each takes effect once, so a replay changes nothing. */
public final class HolderProof {
    private HolderProof() {}

    public static byte[] renewal(String consortium, Certificate renewed, CertificateRequest request) {
        return message(
                Purpose.RENEWAL,
                consortium,
                Transcript.of("renewal request").add(renewed.hash()).add(request.der()));
    }

    public static byte[] surrender(String consortium, Certificate revoked, RevocationReason reason) {
        return message(
                Purpose.SURRENDER,
                consortium,
                Transcript.of("surrender request").add(revoked.hash()).add(reason.getNumber()));
    }

    private static byte[] message(Purpose purpose, String consortium, Transcript payload) {
        return purpose.message(consortium, ByteString.copyFrom(payload.bytes()));
    }
}

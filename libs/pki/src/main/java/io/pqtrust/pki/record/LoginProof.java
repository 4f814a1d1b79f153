package io.pqtrust.pki.record;

import com.google.protobuf.ByteString;
import io.pqtrust.api.kex.v1.Login;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.x509.Certificate;

/** What a user signs to log in. Naming the audience stops one service from passing a challenge on from another. */
public final class LoginProof {
    private LoginProof() {}

    public static byte[] message(Login challenge, Certificate identity) {
        Transcript payload = Transcript.of("login challenge")
                .add(challenge.getId())
                .add(challenge.getNonce().toByteArray())
                .add(challenge.getAudience())
                .add(identity.hash());
        return Purpose.LOGIN.message(challenge.getConsortium(), ByteString.copyFrom(payload.bytes()));
    }
}

package io.pqtrust.ca;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CodeServiceGrpc;
import io.pqtrust.api.ca.v1.CreateInvitationRequest;
import io.pqtrust.api.ca.v1.DeviceServiceGrpc;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.api.ca.v1.RedeemCodeRequest;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.kit.TestService;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.record.CodeText;
import io.pqtrust.pki.record.DeviceProof;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import java.net.URI;
import java.util.List;

/** Invites devices at a CA of the consortium {@code test}. */
public record TestDevices(TestService ca) {
    public CodeText newCode(Certificate inviter) {
        return CodeText.randomInvitation(chain(inviter).getLast(), URI.create("https://ca.example"));
    }

    public DeviceProof proof(Certificate signer) {
        return new DeviceProof("test", chain(signer).getFirst(), ca.clock().instant());
    }

    public CreateInvitationRequest request(Certificate inviter, PrivateKey key, CodeText code, byte[] attachment) {
        DeviceProof proof = proof(inviter);
        return CreateInvitationRequest.newBuilder()
                .setSerial(inviter.getSerial())
                .setTime(Timestamps.of(proof.time()))
                .setSignature(ByteString.copyFrom(key.sign(proof.invitation(code.invitationHash(), attachment))))
                .setCodeHash(ByteString.copyFrom(code.invitationHash()))
                .setAttachment(ByteString.copyFrom(attachment))
                .build();
    }

    public EnrollmentCode send(CreateInvitationRequest request) {
        return ca.call(DeviceServiceGrpc.getCreateInvitationMethod(), request, null);
    }

    public CodeText invite(Certificate inviter, PrivateKey key) {
        CodeText code = newCode(inviter);
        send(request(inviter, key, code, new byte[0]));
        return code;
    }

    public Certificate redeem(CodeText code, PrivateKey key) {
        return ca.call(
                CodeServiceGrpc.getRedeemCodeMethod(),
                RedeemCodeRequest.newBuilder()
                        .setCode(code.reveal())
                        .setCsr(ByteString.copyFrom(
                                CertificateRequest.create(Name.EMPTY, key).der()))
                        .build(),
                null);
    }

    private static List<io.pqtrust.pki.x509.Certificate> chain(Certificate view) {
        return PkiFile.of(view.getPem().getBytes(UTF_8)).certificates();
    }
}

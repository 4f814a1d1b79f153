package io.pqtrust.pki.record;

import com.google.protobuf.ByteString;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.time.Instant;

/** What a device signs to act on its user's devices. The CA takes a signature only near its time. */
public record DeviceProof(String consortium, Certificate signer, Instant time) {
    /** The most that an invitation's attachment may have once it is encrypted: 1 MiB, and room for the cipher's own bytes. */
    public static final int MAX_ATTACHMENT_BYTES = 1025 * 1024;

    public byte[] invitation(byte[] codeHash, byte[] attachment) {
        return message(request("device invitation").add(codeHash).add(Sha256.of(attachment)));
    }

    public byte[] attachment() {
        return message(request("device attachment"));
    }

    public byte[] list() {
        return message(request("device list"));
    }

    public byte[] removal(Serial device, boolean compromised) {
        return message(request("device removal").add(device.toString()).add(compromised ? 1 : 0));
    }

    private Transcript request(String label) {
        return Transcript.of(label).add(signer.hash()).add(time.getEpochSecond());
    }

    private byte[] message(Transcript request) {
        return Purpose.DEVICE.message(consortium, ByteString.copyFrom(request.bytes()));
    }
}

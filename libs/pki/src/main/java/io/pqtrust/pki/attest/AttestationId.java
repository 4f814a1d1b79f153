package io.pqtrust.pki.attest;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.record.Records;
import java.util.HexFormat;
import java.util.Locale;

/**
 * An attestation's id: 16 random bytes, printed as lower-case hex. It enters no block, and salts what does, so that
 * only those who are told it can test a guess at the document.
 */
public record AttestationId(String hex) {
    private static final int BYTES = 16;

    public AttestationId {
        Arguments.required(hex, "hex");
        if (!hex.matches("[0-9a-f]{32}")) {
            throw new ProblemException(ProblemCode.INVALID_REQUEST, "an attestation's id has 32 hex digits");
        }
    }

    public static AttestationId random() {
        return new AttestationId(HexFormat.of().formatHex(Randomness.bytes(BYTES)));
    }

    public static AttestationId parse(String text) {
        Arguments.required(text, "text");
        return new AttestationId(text.strip().toLowerCase(Locale.ROOT));
    }

    /** Where the ledger keeps it. */
    public ByteString locator() {
        return Records.hash(Transcript.of("attestation locator").add(hex));
    }

    public ByteString commitTo(DocumentDigest document) {
        return Records.hash(
                Transcript.of("attested document").add(hex).add(document.bytes().toByteArray()));
    }

    public ByteString commitToSignature(ByteString signature) {
        return Records.hash(Transcript.of("attested signature").add(hex).add(signature.toByteArray()));
    }

    @Override
    public String toString() {
        return hex;
    }
}

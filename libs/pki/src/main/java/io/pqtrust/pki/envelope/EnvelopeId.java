package io.pqtrust.pki.envelope;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.pki.record.Records;

/** An envelope's id: 16 random bytes, printed as lower-case hex. */
public record EnvelopeId(ByteString bytes) {
    public static final int BYTES = 16;

    public EnvelopeId {
        Arguments.required(bytes, "bytes");
        if (bytes.size() != BYTES) {
            throw new ProblemException(ProblemCode.MALFORMED_RECORD, "an envelope's id has " + BYTES + " bytes");
        }
    }

    public static EnvelopeId random() {
        return new EnvelopeId(ByteString.copyFrom(Randomness.bytes(BYTES)));
    }

    public static EnvelopeId parse(String text) {
        Arguments.required(text, "text");
        if (!text.strip().matches("[0-9a-fA-F]{32}")) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "\"" + text + "\" is not an envelope's id, which has 32 hex digits");
        }
        return new EnvelopeId(ByteString.fromHex(text.strip()));
    }

    @Override
    public String toString() {
        return Records.hex(bytes);
    }
}

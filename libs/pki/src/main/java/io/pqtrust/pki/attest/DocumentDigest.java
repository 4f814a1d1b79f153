package io.pqtrust.pki.attest;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.record.Records;
import java.io.IOException;
import java.io.InputStream;

/** A document's SHA-256. */
public record DocumentDigest(ByteString bytes) {
    /** The largest document that a contract is sent whole. One of any size can be attested by its digest. */
    public static final int MAX_DOCUMENT_BYTES = 1 << 20;

    public DocumentDigest {
        Arguments.required(bytes, "bytes");
        Records.require(bytes.size() == Sha256.BYTES, "a document's digest has " + Sha256.BYTES + " bytes");
    }

    public static DocumentDigest of(byte[] document) {
        Arguments.required(document, "document");
        return new DocumentDigest(ByteString.copyFrom(Sha256.of(document)));
    }

    /** Reads the stream to its end, in constant memory. */
    public static DocumentDigest of(InputStream document) throws IOException {
        Arguments.required(document, "document");
        return new DocumentDigest(ByteString.copyFrom(Sha256.of(document)));
    }

    public static DocumentDigest parse(String hex) {
        Arguments.required(hex, "hex");
        if (!hex.strip().matches("[0-9a-fA-F]{64}")) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "a document's digest is its SHA-256, in 64 hex digits");
        }
        return new DocumentDigest(ByteString.fromHex(hex.strip()));
    }

    public static void requireFits(long documentBytes) {
        if (documentBytes > MAX_DOCUMENT_BYTES) {
            throw new ProblemException(
                    ProblemCode.TOO_LARGE,
                    "the contract verifies a document of up to " + MAX_DOCUMENT_BYTES
                            + " bytes; have a larger one's SHA-256 signed in its place");
        }
    }

    @Override
    public String toString() {
        return Records.hex(bytes);
    }
}

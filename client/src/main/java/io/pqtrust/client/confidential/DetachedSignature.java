package io.pqtrust.client.confidential;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.confidential.v1.SignatureForm;
import io.pqtrust.client.RefusedException;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.attest.DocumentDigest;

/** Somebody's signature over a document, made by any tool, for a contract to verify. Immutable. */
public final class DetachedSignature {
    final SignatureForm form;
    final ByteString document;
    final DocumentDigest digest;
    final ByteString signature;

    private DetachedSignature(SignatureForm form, ByteString document, DocumentDigest digest, byte[] signature) {
        this.form = form;
        this.document = document;
        this.digest = digest;
        this.signature = ByteString.copyFrom(signature);
    }

    /** Over a document of up to 1 MiB, which the endorsing peers will see. */
    public static DetachedSignature overDocument(byte[] document, byte[] signature) {
        Arguments.required(document, "document");
        Arguments.required(signature, "signature");
        return RefusedException.checking(() -> {
            DocumentDigest.requireFits(document.length);
            return new DetachedSignature(
                    SignatureForm.SIGNATURE_FORM_DOCUMENT,
                    ByteString.copyFrom(document),
                    DocumentDigest.of(document),
                    signature);
        });
    }

    /** Over the 32 bytes of a document's SHA-256, signed as a message of their own. */
    public static DetachedSignature overDigest(DocumentDigest digest, byte[] signature) {
        Arguments.required(digest, "digest");
        Arguments.required(signature, "signature");
        return new DetachedSignature(SignatureForm.SIGNATURE_FORM_DIGEST, ByteString.EMPTY, digest, signature);
    }

    boolean isBy(PublicKey key) {
        ByteString message = form == SignatureForm.SIGNATURE_FORM_DOCUMENT ? document : digest.bytes();
        return key.verifies(message.toByteArray(), signature.toByteArray());
    }
}

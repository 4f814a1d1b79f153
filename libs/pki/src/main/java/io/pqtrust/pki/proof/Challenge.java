package io.pqtrust.pki.proof;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.Printable;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.confidential.v1.Presentation;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.record.Records;
import java.text.Normalizer;
import java.util.HexFormat;

/** What a verifier asks a holder to answer. It is answered once, so a verifier makes a new one each time. */
public record Challenge(String verifier, String nonce) {
    private static final int NONCE_BYTES = 16;
    private static final int MAX_VERIFIER = 200;

    public Challenge {
        Arguments.required(verifier, "verifier");
        Arguments.required(nonce, "nonce");
        verifier = Normalizer.normalize(verifier.strip(), Normalizer.Form.NFC);
        nonce = nonce.strip();
        if (verifier.isEmpty()
                || verifier.length() > MAX_VERIFIER
                || !Printable.of(verifier).equals(verifier)) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "a verifier's name has 1 to " + MAX_VERIFIER + " printable characters");
        }
        if (!nonce.matches("[!-~]{16,128}")) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "a nonce has 16 to 128 ASCII characters, and no space");
        }
    }

    public static Challenge random(String verifier) {
        Arguments.required(verifier, "verifier");
        return new Challenge(verifier, HexFormat.of().formatHex(Randomness.bytes(NONCE_BYTES)));
    }

    public static Challenge answeredBy(Presentation presentation) {
        Arguments.required(presentation, "presentation");
        return new Challenge(presentation.getVerifier(), presentation.getNonce());
    }

    /** Where the ledger keeps its answer. */
    public ByteString locator() {
        return Records.hash(Transcript.of("challenge locator").add(verifier).add(nonce));
    }
}

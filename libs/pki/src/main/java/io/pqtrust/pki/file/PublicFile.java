package io.pqtrust.pki.file;

import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.RevocationList;
import java.util.Base64;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Recognises a file whose loss costs no secret: certificates, requests, CRLs, public keys, trust lists and receipts.
 * Unlike {@link PkiFile} it skips nothing, since text or bytes beside a certificate may be a key.
 */
public final class PublicFile {
    private static final Pattern BLOCK =
            Pattern.compile("\\G\\s*+-----BEGIN ([A-Z0-9 ]{1,64})-----([A-Za-z0-9+/=\\s]++)-----END \\1-----");

    private PublicFile() {}

    /** Whether all of the content is public: PEM blocks with only white space around them, or one DER object. */
    public static boolean is(byte[] content) {
        if (StructureDetector.startsLikeDer(content)) {
            return isPublicObject(content);
        }
        String text = FileText.decode(content);
        int end = 0;
        for (Matcher block = BLOCK.matcher(text); block.find(); end = block.end()) {
            if (!isPublicBlock(block.group(1), block.group(2))) {
                return false;
            }
        }
        return text.substring(end).isBlank();
    }

    /** A label can be wrong, so the content decides. */
    private static boolean isPublicBlock(String label, String base64) {
        try {
            byte[] bytes = Base64.getDecoder().decode(base64.replaceAll("\\s", ""));
            return switch (label) {
                case Block.TRUST_LIST ->
                    !SignedTrustList.parseFrom(bytes).getPayload().isEmpty();
                case "PQTRUST RECEIPT" -> !Signed.parseFrom(bytes).getPayload().isEmpty();
                default -> isPublicObject(bytes);
            };
        } catch (IllegalArgumentException | InvalidProtocolBufferException damaged) {
            return false;
        }
    }

    private static boolean isPublicObject(byte[] der) {
        return StructureDetector.declaredLength(der) == der.length
                && Stream.<Consumer<byte[]>>of(
                                Certificate::decodeWithAnySerial,
                                CertificateRequest::decode,
                                RevocationList::decode,
                                PublicKey::decode)
                        .anyMatch(decoder ->
                                Problems.refusal(() -> decoder.accept(der)).isEmpty());
    }
}

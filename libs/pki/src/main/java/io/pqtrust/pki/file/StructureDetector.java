package io.pqtrust.pki.file;

import com.google.protobuf.ByteString;
import io.pqtrust.crypto.Asn1Limits;
import io.pqtrust.pki.x509.RevocationList;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.bouncycastle.asn1.ASN1BitString;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Enumerated;
import org.bouncycastle.asn1.ASN1InputStream;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.ASN1TaggedObject;
import org.bouncycastle.asn1.BERTags;
import org.bouncycastle.asn1.x509.KeyPurposeId;

/** Tells what a block holds by its structure, since labels vary between tools and are often wrong. */
final class StructureDetector {
    private static final int SEQUENCE = 0x30;
    private static final int LONG_FORM = 0x80;
    private static final int MAX_REQUEST_FIELDS = 4;
    private static final FileItem UNKNOWN = new FileItem.Foreign("ASN.1 data of an unknown kind");

    private StructureDetector() {}

    static List<FileItem> parts(Block block, String noun, Asn1Limits limits) {
        if (block.label().equals(Block.TRUST_LIST)) {
            return List.of(new FileItem.Plain(FileKind.TRUST_LIST, block.bytes()));
        }
        if (block.cipher().isPresent()) {
            return List.of(EncryptedKeys.traditional(block.cipher().get(), block.bytes()));
        }
        byte[] bytes = block.bytes().toByteArray();
        Optional<String> foreign = ForeignFormats.ofLabel(block.label());
        if (foreign.isEmpty() && !startsLikeDer(bytes)) {
            foreign = ForeignFormats.ofBinary(block.bytes())
                    .or(() -> ForeignFormats.ofText(block.bytes().toStringUtf8()));
        }
        if (foreign.isPresent()) {
            return List.of(new FileItem.Foreign(foreign.get()));
        }
        return FileErrors.reading(noun, () -> objects(bytes, noun, limits));
    }

    /** Text may start with the digit that is a sequence's tag, but does not go on like a length and another tag. */
    static boolean startsLikeDer(byte[] bytes) {
        if (bytes.length < 3 || bytes[0] != SEQUENCE) {
            return false;
        }
        if (bytes[1] < 0) {
            return (bytes[1] & 0xff) <= LONG_FORM + 4;
        }
        // A short object is a key: it opens with a version, or with an algorithm's identifier.
        return bytes[2] == BERTags.INTEGER
                || bytes[2] == BERTags.OBJECT_IDENTIFIER
                || (bytes.length > 4 && bytes[2] == SEQUENCE && bytes[4] == BERTags.OBJECT_IDENTIFIER);
    }

    /** The size that the first object claims, with its header, or 0 if it claims none. */
    static long declaredLength(byte[] der) {
        if (der.length < 2 || der[0] != SEQUENCE) {
            return 0;
        }
        int lengthBytes = (der[1] & 0xff) - LONG_FORM;
        if (lengthBytes < 0) {
            return 2L + der[1];
        }
        return lengthBytes < 1 || lengthBytes > 4 || der.length < 2 + lengthBytes
                ? 0
                : 2L + lengthBytes + new BigInteger(1, der, 2, lengthBytes).longValue();
    }

    /** Reads objects that stand end to end. OpenSSL's trusted certificate is one, followed by its settings. */
    static List<FileItem> objects(byte[] bytes, String noun, Asn1Limits limits) throws IOException {
        List<FileItem> parts = new ArrayList<>();
        int start = 0;
        int count = 0;
        do {
            // A CRL may have more entries than other objects have elements, and is not parsed here.
            OptionalInt crl = RevocationList.sizeAt(bytes, start);
            int end = start + crl.orElse(0);
            if (crl.isPresent()) {
                parts.add(new FileItem.Plain(FileKind.CRL, ByteString.copyFrom(bytes, start, end - start)));
            } else {
                FileErrors.requireWithin(limits, bytes, start, noun);
                var rest = new ByteArrayInputStream(bytes, start, bytes.length - start);
                ASN1Sequence object = ASN1Sequence.getInstance(new ASN1InputStream(rest, bytes.length).readObject());
                end = bytes.length - rest.available();
                List<FileItem> found = classify(object, Arrays.copyOfRange(bytes, start, end));
                if (!parts.isEmpty() && rejects(object)) {
                    parts.set(parts.size() - 1, new FileItem.Foreign("a certificate that its trust settings reject"));
                } else if (parts.isEmpty() || !found.equals(List.of(UNKNOWN))) {
                    parts.addAll(found);
                }
            }
            PkiFile.requireItemLimit(Math.max(++count, parts.size()));
            start = end;
            while (start < bytes.length && bytes[start] >= 0 && bytes[start] <= ' ') {
                start++;
            }
        } while (start < bytes.length);
        return parts;
    }

    /** Whether OpenSSL's settings, the trusted purposes and then the rejected ones, leave a certificate no purpose. */
    private static boolean rejects(ASN1Sequence settings) {
        int trusted = settings.size() > 0 && settings.getObjectAt(0) instanceof ASN1Sequence ? 1 : 0;
        return settings.size() > trusted
                && settings.getObjectAt(trusted) instanceof ASN1TaggedObject rejected
                && rejected.hasContextTag(0)
                && (trusted == 0
                        || Arrays.asList(ASN1Sequence.getInstance(rejected, false)
                                        .toArray())
                                .contains(KeyPurposeId.anyExtendedKeyUsage.toOID()));
    }

    private static List<FileItem> classify(ASN1Sequence object, byte[] encoding) throws IOException {
        if (object.size() > 0 && object.getObjectAt(0) instanceof ASN1Enumerated) {
            return List.of(new FileItem.Foreign("an OCSP response"));
        }
        if (object.size() < 2) {
            return List.of(UNKNOWN);
        }
        ASN1Encodable first = object.getObjectAt(0);
        ASN1Encodable second = object.getObjectAt(1);
        if (first instanceof ASN1ObjectIdentifier) {
            return Pkcs7.parts(object);
        }
        if (first instanceof ASN1Integer && second instanceof ASN1Sequence) {
            return object.size() > 2 && object.getObjectAt(2) instanceof ASN1OctetString
                    ? List.of(FileItem.Plain.of(FileKind.PRIVATE_KEY, encoding))
                    : Pkcs12.parts(object);
        }
        if (first instanceof ASN1Integer) {
            return List.of(TraditionalKeys.part(object).orElse(UNKNOWN));
        }
        if (!(first instanceof ASN1Sequence signed)) {
            return List.of(UNKNOWN);
        }
        if (second instanceof ASN1BitString) {
            return List.of(FileItem.Plain.of(FileKind.PUBLIC_KEY, encoding));
        }
        if (second instanceof ASN1OctetString) {
            return List.of(EncryptedKeys.pkcs8(object));
        }
        return List.of(object.size() == 3 ? FileItem.Plain.of(signedKind(signed), encoding) : UNKNOWN);
    }

    /** A certificate has more fields than a request. */
    private static FileKind signedKind(ASN1Sequence signed) {
        return signed.size() <= MAX_REQUEST_FIELDS ? FileKind.REQUEST : FileKind.CERTIFICATE;
    }
}

package io.pqtrust.pki.file;

import io.pqtrust.crypto.Asn1Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.pkcs.AuthenticatedSafe;
import org.bouncycastle.asn1.pkcs.CRLBag;
import org.bouncycastle.asn1.pkcs.CertBag;
import org.bouncycastle.asn1.pkcs.ContentInfo;
import org.bouncycastle.asn1.pkcs.EncryptedData;
import org.bouncycastle.asn1.pkcs.EncryptedPrivateKeyInfo;
import org.bouncycastle.asn1.pkcs.MacData;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.Pfx;
import org.bouncycastle.asn1.pkcs.SafeBag;
import org.jspecify.annotations.Nullable;

/** The bags of a PKCS#12 file. Those in the clear are read without the password, and so without the MAC. */
final class Pkcs12 {
    private static final String DESCRIPTION = "a PKCS#12 file";

    private final byte[] safes;
    private final @Nullable MacData mac;
    private char @Nullable [] verified;

    private Pkcs12(Pfx pfx) {
        safes = octets(pfx.getAuthSafe().getContent());
        mac = pfx.getMacData();
    }

    static List<FileItem> parts(ASN1Sequence object) throws IOException {
        var file = new Pkcs12(Pfx.getInstance(object));
        List<FileItem> parts = new ArrayList<>();
        for (ContentInfo safe : AuthenticatedSafe.getInstance(file.safes).getContentInfo()) {
            if (safe.getContentType().equals(PKCSObjectIdentifiers.data)) {
                parts.addAll(file.bags(ASN1Sequence.getInstance(octets(safe.getContent()))));
            } else {
                EncryptedData data = EncryptedData.getInstance(safe.getContent());
                parts.add(new FileItem.Locked(
                        DESCRIPTION,
                        Set.of(FileKind.CERTIFICATE, FileKind.CRL, FileKind.PRIVATE_KEY),
                        context -> file.open(data, context)));
            }
        }
        return parts.isEmpty() ? List.of(new FileItem.Foreign("a PKCS#12 file with no certificate or key")) : parts;
    }

    private List<FileItem> open(EncryptedData data, DecryptionContext context) {
        byte[] plaintext = PasswordSchemes.decrypt(
                data.getEncryptionAlgorithm(), data.getContent().getOctets(), password(context), context);
        context.requireWithinLimits(plaintext);
        try {
            FileErrors.requireWithin(new Asn1Limits(), plaintext, 0, "encrypted content");
            return bags(ASN1Sequence.getInstance(plaintext));
        } catch (IOException | RuntimeException e) {
            throw FileErrors.wrongPassword();
        }
    }

    private List<FileItem> bags(ASN1Sequence bags) throws IOException {
        List<FileItem> parts = new ArrayList<>();
        for (ASN1Encodable item : bags) {
            SafeBag bag = SafeBag.getInstance(item);
            ASN1Encodable value = bag.getBagValue();
            if (bag.getBagId().equals(PKCSObjectIdentifiers.certBag)) {
                parts.add(FileItem.Plain.of(
                        FileKind.CERTIFICATE, octets(CertBag.getInstance(value).getCertValue())));
            } else if (bag.getBagId().equals(PKCSObjectIdentifiers.crlBag)) {
                parts.add(FileItem.Plain.of(
                        FileKind.CRL, octets(CRLBag.getInstance(value).getCrlValue())));
            } else if (bag.getBagId().equals(PKCSObjectIdentifiers.keyBag)) {
                parts.add(FileItem.Plain.of(
                        FileKind.PRIVATE_KEY, value.toASN1Primitive().getEncoded()));
            } else if (bag.getBagId().equals(PKCSObjectIdentifiers.pkcs8ShroudedKeyBag)) {
                EncryptedPrivateKeyInfo key = EncryptedPrivateKeyInfo.getInstance(value);
                parts.add(new FileItem.Locked(
                        DESCRIPTION,
                        Set.of(FileKind.PRIVATE_KEY),
                        context -> EncryptedKeys.open(key, password(context), context)));
            } else if (bag.getBagId().equals(PKCSObjectIdentifiers.safeContentsBag)) {
                parts.addAll(bags(ASN1Sequence.getInstance(value)));
            }
        }
        return parts;
    }

    /** Many files have an empty password, which nobody should be asked for. Tools hash it with or without a terminator. */
    private char[] password(DecryptionContext context) {
        MacData check = mac;
        if (check == null) {
            return PasswordSchemes.nulIfEmpty(context.password(DESCRIPTION));
        }
        if (verified == null) {
            Predicate<char[]> verifies = password -> PasswordSchemes.macVerifies(check, safes, password, context);
            verified = Stream.of(new char[1], new char[0])
                    .filter(verifies)
                    .findFirst()
                    .or(() -> Optional.of(context.password(DESCRIPTION)).filter(verifies))
                    .orElseThrow(FileErrors::wrongPassword);
        }
        return verified;
    }

    private static byte[] octets(ASN1Encodable value) {
        return ASN1OctetString.getInstance(value).getOctets();
    }
}

package io.pqtrust.pki.file;

import io.pqtrust.crypto.Asn1Limits;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
import org.bouncycastle.asn1.pkcs.PBKDF2Params;
import org.bouncycastle.asn1.pkcs.PBMAC1Params;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.Pfx;
import org.bouncycastle.asn1.pkcs.SafeBag;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.crypto.CipherParameters;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.params.KeyParameter;
import org.jspecify.annotations.Nullable;

/** The bags of a PKCS#12 file. Those in the clear are read without the password, and so without the MAC. */
final class Pkcs12 {
    private static final String DESCRIPTION = "a PKCS#12 file";
    private static final int MAX_MAC_KEY_BYTES = 128;

    private final byte[] safes;
    private final @Nullable MacData mac;
    private @Nullable Password proven;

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
                        unlocking -> file.open(data, unlocking)));
            }
        }
        return parts.isEmpty() ? List.of(new FileItem.Foreign("a PKCS#12 file with no certificate or key")) : parts;
    }

    private List<FileItem> open(EncryptedData data, DecryptionContext unlocking) {
        byte[] plaintext = Decryption.decrypt(
                data.getEncryptionAlgorithm(), data.getContent().getOctets(), password(unlocking), unlocking);
        unlocking.requireWithinLimits(plaintext);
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
                        unlocking -> EncryptedKeys.open(key, password(unlocking), unlocking)));
            } else if (bag.getBagId().equals(PKCSObjectIdentifiers.safeContentsBag)) {
                parts.addAll(bags(ASN1Sequence.getInstance(value)));
            }
        }
        return parts;
    }

    /** Many files have an empty password, which nobody should be asked for. */
    private Password password(DecryptionContext unlocking) {
        MacData check = mac;
        if (check == null) {
            return unlocking.password(DESCRIPTION);
        }
        if (proven == null) {
            proven = Password.EMPTY.stream()
                    .filter(empty -> verifies(check, empty, unlocking))
                    .findFirst()
                    .or(() -> Optional.of(unlocking.password(DESCRIPTION))
                            .filter(given -> verifies(check, given, unlocking)))
                    .orElseThrow(FileErrors::wrongPassword);
        }
        return proven;
    }

    private boolean verifies(MacData check, Password password, DecryptionContext unlocking) {
        AlgorithmIdentifier algorithm = check.getMac().getAlgorithmId();
        Digest digest;
        CipherParameters key;
        if (algorithm.getAlgorithm().equals(PKCSObjectIdentifiers.id_PBMAC1)) {
            PBMAC1Params parameters = PBMAC1Params.getInstance(algorithm.getParameters());
            AlgorithmIdentifier function = parameters.getKeyDerivationFunc();
            int length = PBKDF2Params.getInstance(function.getParameters())
                    .getKeyLength()
                    .intValueExact();
            if (length < 1 || length > MAX_MAC_KEY_BYTES) {
                throw FileErrors.unsupportedProtection("a MAC key of " + length + " bytes");
            }
            digest = KeyDerivation.digest(parameters.getMessageAuthScheme());
            key = new KeyParameter(KeyDerivation.derive(function, length, password, unlocking));
        } else {
            digest = KeyDerivation.digest(algorithm);
            key = KeyDerivation.pkcs12(digest, check.getSalt(), check.getIterationCount(), password, unlocking)
                    .generateDerivedMacParameters(digest.getDigestSize() * Byte.SIZE);
        }
        var hmac = new HMac(digest);
        hmac.init(key);
        hmac.update(safes, 0, safes.length);
        byte[] computed = new byte[hmac.getMacSize()];
        hmac.doFinal(computed, 0);
        return MessageDigest.isEqual(computed, check.getMac().getDigest());
    }

    private static byte[] octets(ASN1Encodable value) {
        return ASN1OctetString.getInstance(value).getOctets();
    }
}

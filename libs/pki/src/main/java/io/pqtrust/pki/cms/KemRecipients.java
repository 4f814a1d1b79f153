package io.pqtrust.pki.cms;

import io.pqtrust.crypto.CryptoException;
import io.pqtrust.crypto.Encapsulation;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Usage;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.ASN1TaggedObject;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.cms.CMSORIforKEMOtherInfo;
import org.bouncycastle.asn1.cms.CMSObjectIdentifiers;
import org.bouncycastle.asn1.cms.IssuerAndSerialNumber;
import org.bouncycastle.asn1.cms.KEMRecipientInfo;
import org.bouncycastle.asn1.cms.OtherRecipientInfo;
import org.bouncycastle.asn1.cms.RecipientIdentifier;
import org.bouncycastle.asn1.cms.RecipientInfo;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.Wrapper;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.digests.SHA384Digest;
import org.bouncycastle.crypto.digests.SHA512Digest;
import org.bouncycastle.crypto.engines.AESWrapEngine;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.params.HKDFParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.jspecify.annotations.Nullable;

/** Carries the content key to a KEM certificate (RFC 9629). It goes through the catalogue, so every KEM there serves. */
final class KemRecipients {
    /** RecipientInfo's tag for what CMS itself does not define. */
    static final int OTHER = 4;

    private static final AlgorithmIdentifier HKDF_SHA256 =
            new AlgorithmIdentifier(PKCSObjectIdentifiers.id_alg_hkdf_with_sha256);
    private static final AlgorithmIdentifier AES_256_WRAP =
            new AlgorithmIdentifier(NISTObjectIdentifiers.id_aes256_wrap);

    private static final Map<ASN1ObjectIdentifier, Supplier<Digest>> KDFS = Map.of(
            PKCSObjectIdentifiers.id_alg_hkdf_with_sha256, SHA256Digest::new,
            PKCSObjectIdentifiers.id_alg_hkdf_with_sha384, SHA384Digest::new,
            PKCSObjectIdentifiers.id_alg_hkdf_with_sha512, SHA512Digest::new);

    private static final Map<ASN1ObjectIdentifier, Integer> WRAP_KEY_BYTES = Map.of(
            NISTObjectIdentifiers.id_aes128_wrap, 16,
            NISTObjectIdentifiers.id_aes192_wrap, 24,
            NISTObjectIdentifiers.id_aes256_wrap, 32);

    private KemRecipients() {}

    /** HKDF-SHA256 and AES-256 key wrap, which RFC 9936 asks of every implementation of ML-KEM-768 and 1024. */
    static RecipientInfo wrap(Certificate recipient, Secret contentKey) {
        recipient.requireUsage(Usage.KEY_ENCIPHERMENT);
        Encapsulation shared = recipient.publicKey().encapsulate();
        byte[] key = contentKey.reveal();
        var info = new KEMRecipientInfo(
                new RecipientIdentifier(new IssuerAndSerialNumber(structure(recipient))),
                recipient.publicKey().info().getAlgorithm(),
                new DEROctetString(shared.ciphertext()),
                HKDF_SHA256,
                new ASN1Integer(Secret.KEY_BYTES),
                null,
                AES_256_WRAP,
                new DEROctetString(wrapper(true, shared.secret(), HKDF_SHA256, AES_256_WRAP, null)
                        .wrap(key, 0, key.length)));
        return new RecipientInfo(new OtherRecipientInfo(CMSObjectIdentifiers.id_ori_kem, info));
    }

    /** Empty for a recipient of another kind, such as an RSA key or a password. */
    static Optional<KEMRecipientInfo> parse(ASN1Primitive recipient) {
        if (!(recipient instanceof ASN1TaggedObject tagged) || !tagged.hasContextTag(OTHER)) {
            return Optional.empty();
        }
        OtherRecipientInfo other = OtherRecipientInfo.getInstance(tagged, false);
        return other.getType().equals(CMSObjectIdentifiers.id_ori_kem)
                ? Optional.of(KEMRecipientInfo.getInstance(other.getValue()))
                : Optional.empty();
    }

    static boolean names(KEMRecipientInfo info, Certificate certificate) {
        var structure = structure(certificate);
        RecipientIdentifier id = info.getRecipientIdentifier();
        if (id.isTagged()) {
            SubjectKeyIdentifier own = SubjectKeyIdentifier.fromExtensions(
                    structure.getTBSCertificate().getExtensions());
            return own != null
                    && Arrays.equals(
                            own.getKeyIdentifier(),
                            ASN1OctetString.getInstance(id.getId()).getOctets());
        }
        IssuerAndSerialNumber named = IssuerAndSerialNumber.getInstance(id.getId());
        return named.getSerialNumber().equals(structure.getSerialNumber())
                && named.getName().equals(structure.getIssuer());
    }

    static Secret unwrap(KEMRecipientInfo info, PrivateKey key) {
        if (!info.getKem().getAlgorithm().getId().equals(key.algorithm().oid())
                || info.getKekLength() != CmsReader.supported(WRAP_KEY_BYTES, info.getWrap(), "key wrap")) {
            throw CmsReader.altered(null);
        }
        try {
            Secret shared = key.decapsulate(info.getKemct().getOctets());
            byte[] wrapped = info.getEncryptedKey().getOctets();
            return Secret.of(wrapper(false, shared, info.getKdf(), info.getWrap(), info.getUkm())
                    .unwrap(wrapped, 0, wrapped.length));
        } catch (InvalidCipherTextException | CryptoException e) {
            throw CmsReader.altered(e);
        }
    }

    private static Wrapper wrapper(
            boolean wrapping, Secret shared, AlgorithmIdentifier kdf, AlgorithmIdentifier wrap, byte @Nullable [] ukm) {
        byte[] key = new byte[CmsReader.supported(WRAP_KEY_BYTES, wrap, "key wrap")];
        var hkdf = new HKDFBytesGenerator(
                CmsReader.supported(KDFS, kdf, "key derivation").get());
        hkdf.init(new HKDFParameters(
                shared.reveal(), null, CmsWriter.der(new CMSORIforKEMOtherInfo(wrap, key.length, ukm))));
        hkdf.generateBytes(key, 0, key.length);
        var wrapper = new AESWrapEngine();
        wrapper.init(wrapping, new KeyParameter(key));
        return wrapper;
    }

    private static org.bouncycastle.asn1.x509.Certificate structure(Certificate certificate) {
        return org.bouncycastle.asn1.x509.Certificate.getInstance(certificate.der());
    }
}

package io.pqtrust.pki.file;

import static org.bouncycastle.asn1.nist.NISTObjectIdentifiers.id_aes128_CBC;
import static org.bouncycastle.asn1.nist.NISTObjectIdentifiers.id_aes192_CBC;
import static org.bouncycastle.asn1.nist.NISTObjectIdentifiers.id_aes256_CBC;

import java.util.Arrays;
import java.util.Map;
import java.util.function.Supplier;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.pkcs.PBES2Parameters;
import org.bouncycastle.asn1.pkcs.PKCS12PBEParams;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.crypto.BlockCipher;
import org.bouncycastle.crypto.CipherParameters;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.engines.DESedeEngine;
import org.bouncycastle.crypto.engines.RC2Engine;
import org.bouncycastle.crypto.modes.CBCBlockCipher;
import org.bouncycastle.crypto.paddings.PaddedBufferedBlockCipher;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;
import org.bouncycastle.crypto.util.DigestFactory;
import org.bouncycastle.operator.DefaultAlgorithmNameFinder;

/** Password-based decryption: PBES2, and the older schemes of PKCS#12, which are read but never written. */
final class Decryption {
    private static final Map<ASN1ObjectIdentifier, Scheme> PBES2 = Map.of(
            id_aes128_CBC,
            new Scheme(AESEngine::newInstance, 16),
            id_aes192_CBC,
            new Scheme(AESEngine::newInstance, 24),
            id_aes256_CBC,
            new Scheme(AESEngine::newInstance, 32),
            PKCSObjectIdentifiers.des_EDE3_CBC,
            new Scheme(DESedeEngine::new, 24));

    private static final Map<ASN1ObjectIdentifier, Scheme> PKCS12 = Map.of(
            PKCSObjectIdentifiers.pbeWithSHAAnd3_KeyTripleDES_CBC, new Scheme(DESedeEngine::new, 24),
            PKCSObjectIdentifiers.pbeWithSHAAnd2_KeyTripleDES_CBC, new Scheme(DESedeEngine::new, 16),
            PKCSObjectIdentifiers.pbeWithSHAAnd128BitRC2_CBC, new Scheme(RC2Engine::new, 16),
            PKCSObjectIdentifiers.pbeWithSHAAnd40BitRC2_CBC, new Scheme(RC2Engine::new, 5));

    private record Scheme(Supplier<BlockCipher> engine, int keyBytes) {}

    private Decryption() {}

    static byte[] decrypt(
            AlgorithmIdentifier algorithm, byte[] ciphertext, Password password, DecryptionContext unlocking) {
        if (algorithm.getAlgorithm().equals(PKCSObjectIdentifiers.id_PBES2)) {
            PBES2Parameters parameters = PBES2Parameters.getInstance(algorithm.getParameters());
            Scheme scheme = scheme(PBES2, parameters.getEncryptionScheme().getAlgorithm());
            var function = AlgorithmIdentifier.getInstance(
                    parameters.getKeyDerivationFunc().toASN1Primitive());
            byte[] key = KeyDerivation.derive(function, scheme.keyBytes(), password, unlocking);
            byte[] iv = ASN1OctetString.getInstance(
                            parameters.getEncryptionScheme().getParameters())
                    .getOctets();
            return cbc(scheme, new ParametersWithIV(new KeyParameter(key), iv), ciphertext);
        }
        Scheme scheme = scheme(PKCS12, algorithm.getAlgorithm());
        PKCS12PBEParams parameters = PKCS12PBEParams.getInstance(algorithm.getParameters());
        CipherParameters key = KeyDerivation.pkcs12(
                        DigestFactory.createSHA1(), parameters.getIV(), parameters.getIterations(), password, unlocking)
                .generateDerivedParameters(scheme.keyBytes() * Byte.SIZE, Long.SIZE);
        return cbc(scheme, key, ciphertext);
    }

    private static Scheme scheme(Map<ASN1ObjectIdentifier, Scheme> known, ASN1ObjectIdentifier identifier) {
        Scheme scheme = known.get(identifier);
        if (scheme == null) {
            throw FileErrors.unsupportedProtection(new DefaultAlgorithmNameFinder().getAlgorithmName(identifier));
        }
        return scheme;
    }

    private static byte[] cbc(Scheme scheme, CipherParameters key, byte[] ciphertext) {
        var cipher = new PaddedBufferedBlockCipher(
                CBCBlockCipher.newInstance(scheme.engine().get()));
        cipher.init(false, key);
        byte[] plaintext = new byte[ciphertext.length];
        int length = cipher.processBytes(ciphertext, 0, ciphertext.length, plaintext, 0);
        try {
            return Arrays.copyOf(plaintext, length + cipher.doFinal(plaintext, length));
        } catch (InvalidCipherTextException e) {
            throw FileErrors.wrongPassword();
        }
    }
}

package io.pqtrust.pki.file;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.security.Provider;
import org.bouncycastle.asn1.pkcs.MacData;
import org.bouncycastle.asn1.pkcs.PKCS12PBEParams;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.operator.MacCalculator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.bc.BcDefaultDigestProvider;
import org.bouncycastle.pkcs.bc.BcPKCS12MacCalculatorBuilderProvider;
import org.bouncycastle.pkcs.jcajce.JcePKCS12MacCalculatorBuilderProvider;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEInputDecryptorProviderBuilder;

/** Bouncy Castle's password-based decryption and PKCS#12 MACs, run within the file's limits on work. */
final class PasswordSchemes {
    private static final Provider PROVIDER = new BouncyCastleProvider();

    private PasswordSchemes() {}

    /**
     * Bouncy Castle refuses an empty password for PBKDF2, and leaves out its terminator for PKCS#12. In both, a single
     * NUL derives the key that OpenSSL and the JDK derive from an empty password.
     */
    static char[] nulIfEmpty(char[] password) {
        return password.length == 0 ? new char[1] : password;
    }

    static byte[] decrypt(AlgorithmIdentifier scheme, byte[] ciphertext, char[] password, DecryptionContext context) {
        context.work().chargeEncryption(scheme);
        boolean pbes2 = scheme.getAlgorithm().equals(PKCSObjectIdentifiers.id_PBES2);
        try {
            return new JcePKCSPBEInputDecryptorProviderBuilder()
                    .setProvider(PROVIDER)
                    .build(pbes2 ? nulIfEmpty(password) : password)
                    .get(scheme)
                    .getInputStream(new ByteArrayInputStream(ciphertext))
                    .readAllBytes();
        } catch (OperatorCreationException e) {
            throw FileErrors.unsupportedProtection(scheme);
        } catch (IOException badPadding) {
            throw FileErrors.wrongPassword();
        }
    }

    /** {@code PKCS12PfxPdu.isMacValid} also compares encodings, and so fails if the digest's NULL parameter is omitted. */
    static boolean macVerifies(MacData mac, byte[] content, char[] password, DecryptionContext context) {
        context.work().chargeMac(mac);
        AlgorithmIdentifier scheme = mac.getMac().getAlgorithmId();
        try {
            MacCalculator calculator = scheme.getAlgorithm().equals(PKCSObjectIdentifiers.id_PBMAC1)
                    ? new JcePKCS12MacCalculatorBuilderProvider()
                            .setProvider(PROVIDER)
                            .get(scheme)
                            .build(nulIfEmpty(password))
                    : new BcPKCS12MacCalculatorBuilderProvider(BcDefaultDigestProvider.INSTANCE)
                            .get(new AlgorithmIdentifier(
                                    scheme.getAlgorithm(),
                                    new PKCS12PBEParams(
                                            mac.getSalt(),
                                            mac.getIterationCount().intValueExact())))
                            .build(password);
            try (OutputStream out = calculator.getOutputStream()) {
                out.write(content);
            }
            return MessageDigest.isEqual(calculator.getMac(), mac.getMac().getDigest());
        } catch (OperatorCreationException | IOException e) {
            throw FileErrors.unsupportedProtection(scheme);
        }
    }
}

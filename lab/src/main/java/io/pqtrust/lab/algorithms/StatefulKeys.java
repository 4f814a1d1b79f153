package io.pqtrust.lab.algorithms;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Engines;
import io.pqtrust.lab.result.Maturity;
import io.pqtrust.lab.result.Subject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.AsymmetricCipherKeyPairGenerator;
import org.bouncycastle.crypto.KeyGenerationParameters;
import org.bouncycastle.crypto.Signer;
import org.bouncycastle.crypto.generators.HSSKeyPairGenerator;
import org.bouncycastle.crypto.generators.XMSSKeyPairGenerator;
import org.bouncycastle.crypto.generators.XMSSMTKeyPairGenerator;
import org.bouncycastle.crypto.params.HSSKeyGenerationParameters;
import org.bouncycastle.crypto.params.LMOtsParameters;
import org.bouncycastle.crypto.params.LMSParameters;
import org.bouncycastle.crypto.params.LMSigParameters;
import org.bouncycastle.crypto.params.XMSSKeyGenerationParameters;
import org.bouncycastle.crypto.params.XMSSMTKeyGenerationParameters;
import org.bouncycastle.crypto.params.XMSSMTParameters;
import org.bouncycastle.crypto.params.XMSSParameters;
import org.bouncycastle.crypto.signers.HSSSigner;
import org.bouncycastle.crypto.signers.XMSSMTSigner;
import org.bouncycastle.crypto.signers.XMSSSigner;
import org.bouncycastle.util.Encodable;

/** XMSS and LMS. pqtrust only verifies them, so the lab makes the keys itself. Each key signs 1,024 times or more. */
final class StatefulKeys implements Keys {
    private static final SecureRandom RANDOM = new SecureRandom();

    private final AsymmetricCipherKeyPair pair;
    private final Supplier<Signer> signers;
    private long left = 1024;

    private StatefulKeys(
            AsymmetricCipherKeyPairGenerator generator, KeyGenerationParameters parameters, Supplier<Signer> signers) {
        generator.init(parameters);
        this.pair = generator.generateKeyPair();
        this.signers = signers;
    }

    static List<Implementation> implementations() {
        return List.of(
                implementation(
                        "XMSS-SHA2_10_256",
                        "xmss",
                        () -> new StatefulKeys(
                                new XMSSKeyPairGenerator(),
                                new XMSSKeyGenerationParameters(
                                        new XMSSParameters(10, NISTObjectIdentifiers.id_sha256), RANDOM),
                                XMSSSigner::new)),
                implementation(
                        "XMSSMT-SHA2_20/4_256",
                        "xmss",
                        () -> new StatefulKeys(
                                new XMSSMTKeyPairGenerator(),
                                new XMSSMTKeyGenerationParameters(
                                        new XMSSMTParameters(20, 4, NISTObjectIdentifiers.id_sha256), RANDOM),
                                XMSSMTSigner::new)),
                implementation(
                        "HSS-LMS-SHA256_H10_W4",
                        "lms",
                        () -> new StatefulKeys(
                                new HSSKeyPairGenerator(),
                                new HSSKeyGenerationParameters(
                                        new LMSParameters[] {
                                            new LMSParameters(
                                                    LMSigParameters.lms_sha256_n32_h10, LMOtsParameters.sha256_n32_w4)
                                        },
                                        RANDOM),
                                HSSSigner::new)));
    }

    private static Implementation implementation(String name, String family, Supplier<Keys> generator) {
        return new Implementation(
                new Subject(
                        name,
                        family,
                        5,
                        Maturity.LAB_ONLY,
                        Engines.bouncyCastle().name()),
                Algorithm.Kind.SIGNATURE,
                Optional.empty(),
                Optional.empty(),
                generator);
    }

    @Override
    public byte[] publicKey() {
        return encoded(pair.getPublic());
    }

    @Override
    public int privateKeyBytes() {
        return encoded(pair.getPrivate()).length;
    }

    @Override
    public byte[] sign(byte[] message) {
        left--;
        try {
            return signer(true, message).generateSignature();
        } catch (org.bouncycastle.crypto.CryptoException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public boolean verifies(byte[] message, byte[] signature) {
        return signer(false, message).verifySignature(signature);
    }

    @Override
    public long signaturesLeft() {
        return left;
    }

    private Signer signer(boolean signing, byte[] message) {
        Signer signer = signers.get();
        signer.init(signing, signing ? pair.getPrivate() : pair.getPublic());
        signer.update(message, 0, message.length);
        return signer;
    }

    private static byte[] encoded(Object key) {
        try {
            return ((Encodable) key).getEncoded();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

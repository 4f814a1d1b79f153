package io.pqtrust.crypto.internal.signature;

import static org.bouncycastle.util.Arrays.concatenate;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import java.util.Arrays;
import org.bouncycastle.pqc.asn1.FalconPrivateKey;
import org.bouncycastle.pqc.asn1.FalconPublicKey;
import org.bouncycastle.pqc.crypto.falcon.FalconKeyGenerationParameters;
import org.bouncycastle.pqc.crypto.falcon.FalconKeyPairGenerator;
import org.bouncycastle.pqc.crypto.falcon.FalconParameters;
import org.bouncycastle.pqc.crypto.falcon.FalconPrivateKeyParameters;
import org.bouncycastle.pqc.crypto.falcon.FalconPublicKeyParameters;
import org.bouncycastle.pqc.crypto.falcon.FalconSigner;

/** Falcon as submitted to NIST's third round, with compressed signatures. */
public record Falcon(FalconParameters parameters) implements Scheme {
    @Override
    public Engine.Private generate() {
        var generator = new FalconKeyPairGenerator();
        generator.init(new FalconKeyGenerationParameters(Randomness.SOURCE, parameters));
        return load((FalconPrivateKeyParameters) generator.generateKeyPair().getPrivate());
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        if (key[0] != parameters.getLogN()) {
            throw new IllegalArgumentException("the first byte is not the logarithm of the degree");
        }
        return Signers.verifying(
                FalconSigner::new, new FalconPublicKeyParameters(parameters, Arrays.copyOfRange(key, 1, key.length)));
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        FalconPrivateKey stored = FalconPrivateKey.getInstance(key);
        // With no public key given, Bouncy Castle computes it.
        return load(
                new FalconPrivateKeyParameters(parameters, stored.getf(), stored.getG(), stored.getF(), new byte[0]));
    }

    @Override
    public boolean signaturesVary() {
        return true;
    }

    private Engine.Private load(FalconPrivateKeyParameters key) {
        byte[] h = key.getPublicKey();
        var stored = new FalconPrivateKey(0, key.getSpolyf(), key.getG(), key.getSpolyF(), new FalconPublicKey(h));
        return LoadedKeys.signing(
                concatenate(new byte[] {(byte) parameters.getLogN()}, h),
                Secret.of(Asn1.der(stored)),
                Signers.signing(FalconSigner::new, key));
    }
}

package io.pqtrust.crypto.internal.kem;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import java.util.Arrays;
import org.bouncycastle.crypto.generators.FrodoKEMKeyPairGenerator;
import org.bouncycastle.crypto.kems.FrodoKEMExtractor;
import org.bouncycastle.crypto.kems.FrodoKEMGenerator;
import org.bouncycastle.crypto.params.FrodoKEMKeyGenerationParameters;
import org.bouncycastle.crypto.params.FrodoKEMParameters;
import org.bouncycastle.crypto.params.FrodoKEMPrivateKeyParameters;
import org.bouncycastle.crypto.params.FrodoKEMPublicKeyParameters;

/** FrodoKEM as in ISO/IEC 18033-2. The public key follows the first secret in the private key. */
public record Frodo(FrodoKEMParameters parameters, int publicKeyBytes) implements Scheme {
    @Override
    public Engine.Private generate() {
        var generator = new FrodoKEMKeyPairGenerator();
        generator.init(new FrodoKEMKeyGenerationParameters(Randomness.SOURCE, parameters));
        return loadPrivate(
                ((FrodoKEMPrivateKeyParameters) generator.generateKeyPair().getPrivate()).getEncoded());
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        var loaded = new FrodoKEMPublicKeyParameters(parameters, key);
        return LoadedKeys.encapsulating(() -> new FrodoKEMGenerator(Randomness.SOURCE).generateEncapsulated(loaded));
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        int secretBytes = parameters.getSessionKeySize() / Byte.SIZE;
        int matrixBytes = parameters.getN() * 8 * Short.BYTES;
        byte[] bare = Asn1.bareOrWrapped(key, 2 * secretBytes + publicKeyBytes + matrixBytes);
        var loaded = new FrodoKEMPrivateKeyParameters(parameters, bare);
        return LoadedKeys.decapsulating(
                Arrays.copyOfRange(bare, secretBytes, secretBytes + publicKeyBytes),
                Secret.of(Asn1.wrap(bare)),
                ciphertext -> new FrodoKEMExtractor(loaded).extractSecret(ciphertext));
    }
}

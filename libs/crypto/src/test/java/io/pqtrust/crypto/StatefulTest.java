package io.pqtrust.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.signature.Signers;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.generators.HSSKeyPairGenerator;
import org.bouncycastle.crypto.generators.XMSSMTKeyPairGenerator;
import org.bouncycastle.crypto.params.HSSKeyGenerationParameters;
import org.bouncycastle.crypto.params.LMOtsParameters;
import org.bouncycastle.crypto.params.LMSParameters;
import org.bouncycastle.crypto.params.LMSigParameters;
import org.bouncycastle.crypto.params.XMSSMTKeyGenerationParameters;
import org.bouncycastle.crypto.params.XMSSMTParameters;
import org.bouncycastle.crypto.signers.HSSSigner;
import org.bouncycastle.crypto.signers.XMSSMTSigner;
import org.bouncycastle.util.Encodable;
import org.junit.jupiter.api.Test;

class StatefulTest {
    private static final byte[] MESSAGE = "a message".getBytes(UTF_8);

    /** The smallest key takes seconds to make, so the file has one of Bouncy Castle's and its signature of the message. */
    @Test
    void xmss_is_verified() throws IOException {
        try (InputStream file = StatefulTest.class.getResourceAsStream("xmss.txt")) {
            List<byte[]> lines = new String(file.readAllBytes(), UTF_8)
                    .lines()
                    .map(Base64.getDecoder()::decode)
                    .toList();
            check("XMSS", lines.get(0), lines.get(1));
        }
    }

    @Test
    void xmss_mt_is_verified() throws IOException {
        var generator = new XMSSMTKeyPairGenerator();
        generator.init(new XMSSMTKeyGenerationParameters(XMSSMTParameters.lookupByOID(2), Randomness.SOURCE));
        check("XMSS-MT", generator.generateKeyPair(), new XMSSMTSigner());
    }

    @Test
    void hss_is_verified() throws IOException {
        var level = new LMSParameters(LMSigParameters.lms_sha256_n32_h5, LMOtsParameters.sha256_n32_w4);
        var generator = new HSSKeyPairGenerator();
        generator.init(new HSSKeyGenerationParameters(new LMSParameters[] {level, level}, Randomness.SOURCE));
        check("LMS", generator.generateKeyPair(), new HSSSigner());
    }

    private static void check(String name, AsymmetricCipherKeyPair pair, org.bouncycastle.crypto.Signer signer)
            throws IOException {
        check(name, ((Encodable) pair.getPublic()).getEncoded(), Signers.sign(signer, pair.getPrivate(), MESSAGE));
    }

    private static void check(String name, byte[] bare, byte[] signature) throws IOException {
        Algorithm algorithm = Catalogue.named(name);
        AlgorithmIdentifier identifier = Asn1.identifier(algorithm.oid());

        for (byte[] bits : List.of(bare, Asn1.wrap(bare))) {
            PublicKey key = PublicKey.of(new SubjectPublicKeyInfo(identifier, bits));
            assertThat(key.verifies(identifier, MESSAGE, signature)).isTrue();
            assertThat(key.verifies(new byte[0], signature)).isFalse();
            assertThat(EveryAlgorithmTest.alterations(signature)).noneMatch(altered -> key.verifies(MESSAGE, altered));
        }
        for (int length : new int[] {0, bare.length - 1, bare.length + 1}) {
            assertThatThrownBy(() -> PublicKey.of(new SubjectPublicKeyInfo(identifier, Arrays.copyOf(bare, length))))
                    .isInstanceOf(MalformedKeyException.class);
        }
        Secret stored = Secret.of(Asn1.der(new PrivateKeyInfo(identifier, new DEROctetString(bare))));
        assertThatThrownBy(() -> PrivateKey.generate(algorithm)).hasMessageContainingAll("stateful", "SLH-DSA");
        assertThatThrownBy(() -> PrivateKey.decode(stored)).hasMessageContainingAll("stateful", "SLH-DSA");
    }
}

package io.pqtrust.ca.issuer;

import com.google.protobuf.ByteString;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Signer;
import io.pqtrust.kit.sealing.Sealer;
import java.util.HexFormat;
import org.springframework.stereotype.Component;

/** Keeps a key in its own handle, sealed under the master key. */
@Component
final class SealedKeys implements SigningKeys {
    private final Sealer sealer;

    SealedKeys(Sealer sealer) {
        this.sealer = sealer;
    }

    @Override
    public Made generate(Algorithm algorithm) {
        PrivateKey key = PrivateKey.generate(algorithm);
        return new Made(key, ByteString.copyFrom(sealer.seal(context(key.publicKey()), key.encoded())));
    }

    @Override
    public Signer open(PublicKey key, ByteString handle) {
        return PrivateKey.decode(sealer.open(context(key), handle.toByteArray()));
    }

    private static String context(PublicKey key) {
        return "issuer key " + HexFormat.of().formatHex(key.hash());
    }
}

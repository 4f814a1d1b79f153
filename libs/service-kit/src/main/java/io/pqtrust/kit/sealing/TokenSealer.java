package io.pqtrust.kit.sealing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.crypto.Secret;
import io.pqtrust.kit.call.CallContext;
import org.springframework.stereotype.Component;

/** Seals a secret under a bearer token and then the master key. Only a token's hash is stored, so it opens only while its holder calls. */
@Component
public final class TokenSealer {
    private final Sealer sealer;

    TokenSealer(Sealer sealer) {
        this.sealer = sealer;
    }

    public byte[] seal(String context, String token, Secret value, CallContext call) {
        return sealer.seal(context, Secret.of(SealedBox.seal(Secret.of(token.getBytes(UTF_8)), context, value)), call);
    }

    public Secret open(String context, String token, byte[] sealed) {
        return SealedBox.open(
                        Secret.of(token.getBytes(UTF_8)),
                        context,
                        sealer.open(context, sealed).reveal())
                .orElseThrow(() -> new IllegalStateException("the sealed " + context + " belongs to another token"));
    }
}

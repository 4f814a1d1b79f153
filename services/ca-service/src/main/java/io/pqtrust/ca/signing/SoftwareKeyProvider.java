package io.pqtrust.ca.signing;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Signer;
import java.util.Collections;
import java.util.List;
import org.springframework.stereotype.Component;

/** Signs in this process. A key's handle is the key itself, in PKCS#8. */
@Component
final class SoftwareKeyProvider implements KeyProvider {
    /** A key in memory is thread-safe, so it is its own session, more often than any machine has processors for. */
    private static final int SESSIONS = 256;

    private static final byte DER_SEQUENCE = 0x30;

    @Override
    public Secret generate(Algorithm algorithm) {
        return PrivateKey.generate(algorithm).encoded();
    }

    @Override
    public boolean recognizes(Secret handle) {
        return handle.reveal()[0] == DER_SEQUENCE;
    }

    @Override
    public List<Signer> open(Secret handle) {
        return Collections.nCopies(SESSIONS, PrivateKey.decode(handle).withoutInterceptors());
    }
}

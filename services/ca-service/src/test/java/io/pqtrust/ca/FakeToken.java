package io.pqtrust.ca;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.ca.signing.KeyProvider;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Signer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.springframework.core.annotation.Order;

/** Stands in for a hardware token: its keys have a few sessions, and a test can act while one signs for a call. */
@Order(0)
final class FakeToken implements KeyProvider {
    static final int SESSIONS = 3;
    static final AtomicInteger MOST_AT_ONCE = new AtomicInteger();

    private static final String SCHEME = "pkcs11:id=";
    private static final List<PrivateKey> KEYS = new CopyOnWriteArrayList<>();
    private static final AtomicReference<Runnable> HOOK = new AtomicReference<>();
    private static volatile boolean plugged;

    /** Makes an issuer whose key is in the token. Every other key stays in software. */
    static String newIssuer(String algorithm) {
        plugged = true;
        try {
            return TestCa.createIssuer(CreateIssuerRequest.newBuilder().setAlgorithm(algorithm))
                    .getName();
        } finally {
            plugged = false;
        }
    }

    /** Runs the action inside the next signature that a call asks for. Null removes it. */
    static void duringNextSignature(Runnable action) {
        HOOK.set(action);
    }

    @Override
    public Secret generate(Algorithm algorithm) {
        PrivateKey key = PrivateKey.generate(algorithm);
        if (!plugged) {
            return key.encoded();
        }
        KEYS.add(key);
        return Secret.of((SCHEME + KEYS.indexOf(key)).getBytes(US_ASCII));
    }

    @Override
    public boolean recognizes(Secret handle) {
        return new String(handle.reveal(), US_ASCII).startsWith(SCHEME);
    }

    @Override
    public List<Signer> open(Secret handle) {
        Signer key = KEYS.get(Integer.parseInt(new String(handle.reveal(), US_ASCII).substring(SCHEME.length())))
                .withoutInterceptors();
        var signing = new AtomicInteger();
        return Stream.<Signer>generate(() -> new Session(key, signing))
                .limit(SESSIONS)
                .toList();
    }

    private record Session(Signer key, AtomicInteger signing) implements Signer {
        @Override
        public PublicKey publicKey() {
            return key.publicKey();
        }

        @Override
        public AlgorithmIdentifier signatureIdentifier() {
            return key.signatureIdentifier();
        }

        @Override
        public byte[] sign(byte[] message) {
            MOST_AT_ONCE.accumulateAndGet(signing.incrementAndGet(), Math::max);
            try {
                // Heartbeats and CRLs are signed in the background, on threads of their own.
                Thread thread = Thread.currentThread();
                if (thread.isVirtual()
                        || thread.getName().startsWith(publicKey().algorithm().name())) {
                    Optional.ofNullable(HOOK.getAndSet(null)).ifPresent(Runnable::run);
                }
                return key.sign(message);
            } finally {
                signing.decrementAndGet();
            }
        }
    }
}

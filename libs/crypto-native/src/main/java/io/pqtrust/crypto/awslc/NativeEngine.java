package io.pqtrust.crypto.awslc;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Encapsulation;
import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Engines;
import io.pqtrust.crypto.MalformedKeyException;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.UnsupportedAlgorithmException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/**
 * Runs ML-DSA and ML-KEM on AWS-LC. Peers on different engines must agree on every record, so wherever a key can be
 * malformed, Bouncy Castle decides whether it is.
 */
public final class NativeEngine implements Engine {
    /** A seed is stored as this tag, a byte of length and the seed. */
    private static final byte SEED_TAG = (byte) 0x80;

    private static final int SEED_HEADER_BYTES = 2;

    /** An expanded key is stored as an octet string, whose length takes three bytes. */
    private static final int EXPANDED_HEADER_BYTES = 4;

    private final Library library;

    /** Throws {@link IllegalStateException}, with the reason, if the library cannot be loaded. */
    public NativeEngine() {
        // Java would load the library all the same, but print a warning in an application that never asked for it.
        if (!NativeEngine.class.getModule().isNativeAccessEnabled()) {
            throw new IllegalStateException("Java was started without --enable-native-access=ALL-UNNAMED");
        }
        library = new Library(LibraryFile.load(LibraryFile.bundled(), Path.of(System.getProperty("java.io.tmpdir"))));
    }

    @Override
    public String name() {
        return "native";
    }

    @Override
    public boolean supports(Algorithm algorithm) {
        return ParameterSet.of(algorithm).isPresent();
    }

    @Override
    public Private generate(Algorithm algorithm) {
        int seedBytes = set(algorithm).seedBytes();
        byte[] stored = Randomness.bytes(SEED_HEADER_BYTES + seedBytes);
        stored[0] = SEED_TAG;
        stored[1] = (byte) seedBytes;
        Secret key = Secret.of(stored);
        wipe(stored);
        return loadPrivate(algorithm, key);
    }

    @Override
    public Public loadPublic(Algorithm algorithm, byte[] key) {
        // Any bytes of the right length are an ML-DSA key. AWS-LC would leave ML-KEM's modulus check until first use.
        if (algorithm.kind() == Algorithm.Kind.KEM || key.length != algorithm.publicKeyBytes()) {
            Engines.bouncyCastle().loadPublic(algorithm, key);
        }
        return new NativePublic(set(algorithm), key.clone());
    }

    @Override
    public Private loadPrivate(Algorithm algorithm, Secret key) {
        ParameterSet set = set(algorithm);
        return loadSeed(set, key).orElseGet(() -> {
            Private checked = Engines.bouncyCastle().loadPrivate(algorithm, key);
            // AWS-LC refuses some damaged expanded keys that Bouncy Castle takes. Those stay with Bouncy Castle.
            return loadSeed(set, checked.encoded())
                    .or(() -> loadExpanded(set, checked.encoded()))
                    .orElse(checked);
        });
    }

    @Override
    public String toString() {
        return name();
    }

    private Optional<Private> loadSeed(ParameterSet set, Secret key) {
        byte[] stored = key.reveal();
        try {
            if (stored.length != SEED_HEADER_BYTES + set.seedBytes()
                    || stored[0] != SEED_TAG
                    || stored[1] != set.seedBytes()) {
                return Optional.empty();
            }
            byte[] seed = Arrays.copyOfRange(stored, SEED_HEADER_BYTES, stored.length);
            Optional<Private> loaded = load(set, set.loadable().apply(seed), key);
            wipe(seed);
            return loaded;
        } finally {
            wipe(stored);
        }
    }

    private Optional<Private> loadExpanded(ParameterSet set, Secret key) {
        byte[] stored = key.reveal();
        byte[] expanded = Arrays.copyOfRange(stored, EXPANDED_HEADER_BYTES, stored.length);
        wipe(stored);
        return load(set, expanded, key);
    }

    private Optional<Private> load(ParameterSet set, byte[] loadable, Secret encoded) {
        byte[] publicKey = new byte[set.algorithm().publicKeyBytes()];
        try {
            return library.load(set, loadable, publicKey)
                    .map(key -> new NativePrivate(set.algorithm(), key, publicKey, encoded));
        } finally {
            wipe(loadable);
        }
    }

    private static ParameterSet set(Algorithm algorithm) {
        return ParameterSet.of(algorithm)
                .orElseThrow(() -> new UnsupportedAlgorithmException("the native engine does not run " + algorithm));
    }

    private static void wipe(byte[] secret) {
        Arrays.fill(secret, (byte) 0);
    }

    /** AWS-LC precomputes nothing for a public key, so it stays on the heap and there is nothing to free. */
    private final class NativePublic implements Public {
        private final ParameterSet set;
        private final byte[] key;

        NativePublic(ParameterSet set, byte[] key) {
            this.set = set;
            this.key = key;
        }

        @Override
        public boolean verifies(byte[] message, byte[] signature) {
            return signature.length == set.algorithm().outputBytes() && library.verifies(set, key, message, signature);
        }

        @Override
        public Encapsulation encapsulate() {
            return library.encapsulate(set, key);
        }
    }

    private final class NativePrivate implements Private {
        private final Algorithm algorithm;
        private final MemorySegment key;
        private final byte[] publicKey;
        private final Secret encoded;

        NativePrivate(Algorithm algorithm, MemorySegment key, byte[] publicKey, Secret encoded) {
            this.algorithm = algorithm;
            this.key = key;
            this.publicKey = publicKey;
            this.encoded = encoded;
        }

        @Override
        public byte[] publicKey() {
            return publicKey.clone();
        }

        @Override
        public Secret encoded() {
            return encoded;
        }

        @Override
        public byte[] sign(byte[] message) {
            return library.sign(algorithm, key, message);
        }

        @Override
        public Secret decapsulate(byte[] ciphertext) {
            if (ciphertext.length != algorithm.outputBytes()) {
                throw new MalformedKeyException("the ciphertext is damaged, or was made for another key");
            }
            return library.decapsulate(key, ciphertext);
        }
    }
}

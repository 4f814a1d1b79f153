package io.pqtrust.fuzz;

import java.security.Provider;
import java.security.SecureRandomSpi;
import java.security.Security;
import java.util.Random;

/** Makes every key, serial and nonce in this process the same on each run, so that a saved input means the same later. */
final class FixedRandomness extends Provider {
    private static final long serialVersionUID = 1L;
    private static final Random STREAM = new Random(0);

    private FixedRandomness() {
        super("fixed", "1", "predictable bytes, for fuzzing only");
        putService(new Service(this, "SecureRandom", "fixed", Source.class.getName(), null, null) {
            @Override
            public Object newInstance(Object parameters) {
                return new Source();
            }
        });
    }

    /** Must come before the first key is made. The native engine has randomness of its own, so only its targets use it. */
    static void install() {
        System.setProperty("pqtrust.engine", "bouncycastle");
        Security.insertProviderAt(new FixedRandomness(), 1);
    }

    static void rewind(long position) {
        STREAM.setSeed(position);
    }

    private static final class Source extends SecureRandomSpi {
        private static final long serialVersionUID = 1L;

        @Override
        protected void engineSetSeed(byte[] seed) {}

        @Override
        protected void engineNextBytes(byte[] bytes) {
            STREAM.nextBytes(bytes);
        }

        @Override
        protected byte[] engineGenerateSeed(int length) {
            byte[] seed = new byte[length];
            engineNextBytes(seed);
            return seed;
        }
    }
}

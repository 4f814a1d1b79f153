package io.pqtrust.lab.primitives;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Encapsulation;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.lab.algorithms.Implementation;
import io.pqtrust.lab.algorithms.Implementations;
import io.pqtrust.lab.algorithms.Keys;
import io.pqtrust.lab.measure.WrongResultException;
import java.util.concurrent.ThreadLocalRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The operations of {@link Primitives} under JMH, which shares none of the lab's timing code. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, and then calls setUp.
public class PrimitiveBenchmark {
    @Param("ML-DSA-65")
    public String algorithm;

    @Param("bouncycastle")
    public String engine;

    private final byte[] message = Randomness.bytes(Primitives.MESSAGE_BYTES);
    private Implementation implementation;
    private Keys keys;
    private byte[] output;

    /** A new key for each iteration, since some take longer to use than others. */
    @Setup(Level.Iteration)
    public void setUp() {
        implementation = Implementations.on(engine, algorithm);
        keys = implementation.generate();
        output =
                implementation.kind() == Algorithm.Kind.KEM ? keys.encapsulate().ciphertext() : keys.sign(message);
    }

    @Benchmark
    public Keys keygen() {
        return implementation.generate();
    }

    @Benchmark
    public byte[] sign() {
        ThreadLocalRandom.current().nextBytes(message);
        return keys.sign(message);
    }

    @Benchmark
    public void verify() {
        WrongResultException.unless(keys.verifies(message, output), "a good signature was refused");
    }

    @Benchmark
    public Encapsulation encapsulate() {
        return keys.encapsulate();
    }

    @Benchmark
    public Secret decapsulate() {
        return keys.decapsulate(output);
    }
}

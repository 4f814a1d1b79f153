package io.pqtrust.lab.engines;

import static io.pqtrust.crypto.Catalogue.ML_DSA_65;

import io.pqtrust.crypto.Engines;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** A CA's work for one identity: decode and verify an ML-DSA-65 request, then sign an ML-DSA-65 certificate. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 7, time = 2)
@Measurement(iterations = 7, time = 2)
public class IssuanceBenchmark {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final Instant notBefore = Instant.now();
    private final Instant notAfter = notBefore.plus(Duration.ofDays(365));
    private final PrivateKey issuerKey = PrivateKey.generate(ML_DSA_65);
    private final Certificate issuer = CertificateDraft.authority(
                    Name.parse("O=Bank A,CN=Issuing CA"), issuerKey.publicKey(), OptionalInt.of(0), notBefore, notAfter)
            .selfSign(issuerKey);
    private final Name subject = Name.parse("O=Bank A,CN=Alice");
    private final PrivateKey userKey = PrivateKey.generate(ML_DSA_65);
    private final byte[] csr = CertificateRequest.create(subject, userKey).der();
    private byte @Nullable [] issued;

    /** The thread's own processor time, which other programs disturb far less than they do the clock. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Work {
        public long cpuNanos;
        public long certificates;
    }

    @Benchmark
    @Fork(value = 1, jvmArgsAppend = "-Dpqtrust.engine=bouncycastle")
    public byte[] bouncyCastle(Work work) {
        return issue(work);
    }

    /** The setting makes the fork fail if the engine does not load. */
    @Benchmark
    @Fork(
            value = 1,
            jvmArgsAppend = {"-Dpqtrust.engine=native", "--enable-native-access=ALL-UNNAMED"})
    public byte[] nativeEngine(Work work) {
        return issue(work);
    }

    /** Bouncy Castle checks the last certificate of every iteration, whichever engine signed it. */
    @TearDown(Level.Iteration)
    public void check() {
        if (issued == null) {
            throw new IllegalStateException("the iteration issued nothing");
        }
        Certificate certificate = Certificate.decode(issued);
        issued = null;
        if (!certificate.isSignedBy(PublicKey.of(issuer.publicKey().info(), Engines.bouncyCastle()))
                || !certificate.isIdentity()
                || !certificate.subject().equals(subject)
                || !certificate.publicKey().equals(userKey.publicKey())) {
            throw new IllegalStateException(certificate + " is not what the request asked for");
        }
    }

    private byte[] issue(Work work) {
        long started = THREADS.getCurrentThreadCpuTime();
        CertificateRequest request = CertificateRequest.decode(csr);
        request.requireSignedBy(request.publicKey());
        byte[] der = CertificateDraft.identity(
                        request.subject(), request.publicKey(), UUID.randomUUID(), notBefore, notAfter)
                .sign(issuer, issuerKey)
                .der();
        work.cpuNanos += THREADS.getCurrentThreadCpuTime() - started;
        work.certificates++;
        issued = der;
        return der;
    }
}

package io.pqtrust.lab.primitives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.crypto.Encapsulation;
import io.pqtrust.crypto.Secret;
import io.pqtrust.lab.Fixtures;
import io.pqtrust.lab.algorithms.Implementation;
import io.pqtrust.lab.algorithms.Implementations;
import io.pqtrust.lab.algorithms.Keys;
import io.pqtrust.lab.measure.WrongResultException;
import io.pqtrust.lab.pki.CertificateSteps;
import io.pqtrust.lab.result.Row;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An algorithm that skips its work must fail, and not look fast. */
class ChecksTest {
    @ParameterizedTest
    @CsvSource({
        "ML-DSA-44, sign, 1, does not verify",
        "ML-DSA-44, sign, 2, a signature does not verify",
        "ML-DSA-44, verifies, 2, another message",
        "ML-DSA-44, verifies, 4, a good signature was refused",
        "ML-KEM-512, encapsulate, 2, another secret",
        "ML-KEM-512, decapsulate, 3, another secret"
    })
    void one_wrong_result_fails_the_algorithm(String name, String method, int call, String fault) {
        assertThatThrownBy(() -> Primitives.measure(faulty(name, method, call), Duration.ZERO))
                .isInstanceOf(WrongResultException.class)
                .hasMessageContaining(fault);
    }

    @ParameterizedTest
    @CsvSource({"1, a request does not verify", "2, a request does not verify", "3, not what was asked for"})
    void one_wrong_signature_fails_the_certificates(int call, String fault) {
        assertThatThrownBy(() -> CertificateSteps.measure(faulty("ML-DSA-44", "sign", call), Duration.ZERO))
                .hasMessageContaining(fault);
    }

    @ParameterizedTest
    @CsvSource({"0.79, FAILED", "0.81, MEASURED", "1.19, MEASURED", "1.21, FAILED"})
    void agreement_with_jmh_means_within_a_fifth(double ours, Row.Outcome outcome) {
        assertThat(JmhCommand.compare(
                                Implementations.preferred("ML-DSA-44").subject(), "sign", Fixtures.timing(ours), 1)
                        .outcome())
                .isEqualTo(outcome);
    }

    /** The real algorithm, but for one call of one method. */
    private static Implementation faulty(String name, String method, int call) {
        Implementation real = Implementations.on("bouncycastle", name);
        var calls = new AtomicInteger();
        return new Implementation(real.subject(), real.kind(), Optional.empty(), Optional.empty(), () -> {
            Keys keys = real.generate();
            return (Keys) Proxy.newProxyInstance(
                    Keys.class.getClassLoader(), new Class<?>[] {Keys.class}, (_, invoked, arguments) -> {
                        Object result = invoked.invoke(keys, arguments);
                        return invoked.getName().equals(method) && calls.incrementAndGet() == call
                                ? spoil(result)
                                : result;
                    });
        });
    }

    private static Object spoil(Object result) {
        return switch (result) {
            case Boolean valid -> !valid;
            case byte[] signature -> new byte[signature.length];
            case Encapsulation made -> new Encapsulation(Secret.random(), made.ciphertext());
            default -> Secret.random();
        };
    }
}

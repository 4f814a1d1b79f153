package io.pqtrust.loadtest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import java.util.List;
import org.junit.jupiter.api.Test;

class StepCostTest {
    private static final Step SEND = new Step("send", Catalogue.named("ML-KEM-512"));
    private static final Sample TWO_CALLS = new Sample(List.of(1.0, 3.0));

    @Test
    void a_kems_operations_are_kept_apart_from_the_signatures_of_its_step() {
        StepCost cost = StepCost.of(
                SEND,
                TWO_CALLS,
                List.of(new KeyUse("ML-KEM-512", 4, 200, 20), new KeyUse("ML-DSA-65", 2, 800, 300)),
                9000);

        assertThat(cost).isEqualTo(new StepCost(SEND, TWO_CALLS, 40, 300, 25, 4500));
    }

    @Test
    void a_pair_of_keys_counts_once() {
        String pair = Catalogue.all().stream()
                .map(algorithm -> algorithm.name())
                .filter(name -> name.startsWith("Alt-"))
                .findFirst()
                .orElseThrow();
        var login = new Step("login", Catalogue.named(pair));
        List<KeyUse> uses = List.of(
                new KeyUse(pair, 2, 1000, 500),
                new KeyUse("ML-DSA-65", 2, 600, 300),
                new KeyUse("ECDSA-P256", 2, 400, 200));

        assertThat(StepCost.of(login, TWO_CALLS, uses, 0)).isEqualTo(new StepCost(login, TWO_CALLS, 500, 0, 25, 0));
    }

    @Test
    void the_client_counts_what_a_step_does_and_not_its_check() {
        PrivateKey kem = PrivateKey.generate(SEND.algorithm());
        try (var meter = new ClientMeter()) {
            new Stopwatch(new StepStatistics(), (_, _, _) -> {}, System.nanoTime())
                    .time(SEND, () -> kem.publicKey().encapsulate(), _ -> PrivateKey.generate(Catalogue.ML_DSA_65));

            assertThat(meter.keyUses(SEND))
                    .extracting(KeyUse::algorithm, KeyUse::count)
                    .containsExactly(tuple("ML-KEM-512", 1.0));
            assertThat(meter.keyUses(new Step("receive", SEND.algorithm()))).isEmpty();
        }
    }

    @Test
    void a_prekey_is_kept_apart_even_if_it_has_the_compared_algorithm() {
        var key = PrivateKey.generate(SEND.algorithm()).publicKey();
        try (var meter = new ClientMeter()) {
            for (int call = 0; call < 3; call++) {
                ClientMeter.during(SEND, () -> List.of(key.encapsulate(), key.encapsulate()));
            }

            assertThat(meter.keyUses(SEND))
                    .extracting(KeyUse::algorithm, KeyUse::count)
                    .containsExactlyInAnyOrder(tuple("ML-KEM-512", 3.0), tuple("prekey", 3.0));
        }
    }

    @Test
    void a_service_counts_for_the_steps_own_requests_during_the_turn() {
        ServiceMetrics before = ServiceMetrics.parse(scrape("CreateExchange", 5, 5, 5, 0.0004));
        ServiceMetrics after =
                ServiceMetrics.parse(scrape("CreateExchange", 7, 13, 15, 0.0104) + scrape("none", 9, 9, 9, 0.0007));

        ServiceMetrics turn = after.since(before);

        assertThat(turn.bytes(SEND)).isEqualTo(10_000);
        assertThat(turn.keyUses(SEND)).singleElement().satisfies(use -> {
            assertThat(use.count()).isEqualTo(10);
            assertThat(use.total()).isCloseTo(10_000, within(0.01));
            assertThat(use.median()).isCloseTo(112.5, within(0.01));
        });
    }

    @Test
    void times_at_the_bottom_of_a_bucket_are_not_taken_for_its_middle() {
        assertThat(ServiceMetrics.parse(scrape("CreateExchange", 0, 10, 10, 0.00101))
                        .keyUses(SEND))
                .singleElement()
                .satisfies(use -> assertThat(use.median()).isCloseTo(101, within(0.01)));
    }

    private static String scrape(String request, int upTo100, int upTo125, int count, double seconds) {
        return """
                # TYPE pqtrust_crypto_duration_seconds histogram
                pqtrust_crypto_duration_seconds_bucket{LABELS,le="1.0E-4"} %2$s
                pqtrust_crypto_duration_seconds_bucket{LABELS,le="1.25E-4"} %3$s
                pqtrust_crypto_duration_seconds_bucket{LABELS,le="+Inf"} %4$s
                pqtrust_crypto_duration_seconds_count{LABELS} %4$s
                pqtrust_crypto_duration_seconds_sum{LABELS} %5$s
                pqtrust_request_size_bytes_sum{algorithm="ML-KEM-512",operation="%1$s"} %4$s000
                """.formatted(request, upTo100, upTo125, count, seconds)
                .replace("LABELS", "algorithm=\"ML-DSA-65\",operation=\"verify\",request=\"" + request + "\"");
    }
}

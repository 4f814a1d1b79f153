package io.pqtrust.lab;

import static io.pqtrust.lab.Fixtures.lab;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.lab.Fixtures.Ran;
import io.pqtrust.lab.papers.PaperTables;
import io.pqtrust.lab.result.Maturity;
import io.pqtrust.lab.result.ResultJson;
import io.pqtrust.lab.result.Results;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.result.Section;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The experiments themselves, at the least budget. Nothing here depends on how long anything takes. */
@Tag("lab")
class ExperimentsTest {
    @TempDir
    Path dir;

    @Test
    void every_size_in_the_papers_is_ours_or_its_difference_is_explained() {
        List<Map<String, String>> table = PaperTables.read("sizes");
        List<String> names =
                table.stream().map(line -> line.get("algorithm")).distinct().toList();

        // In two halves at once, since some keys take seconds.
        List<Row> rows = Stream.of(0, 1)
                .map(half -> IntStream.range(0, names.size())
                        .filter(at -> at % 2 == half)
                        .mapToObj(names::get)
                        .collect(Collectors.joining(",")))
                .gather(Gatherers.mapConcurrent(
                        2, half -> succeed("primitives", "--budget", "0", "--overrun", "300", "--algorithm", half)))
                .flatMap(results -> results.section("sizes").orElseThrow().rows().stream())
                .toList();

        assertThat(rows)
                .hasSameSizeAs(table)
                .allSatisfy(row -> assertThat(row.note()).doesNotContain("not known"));
    }

    @Test
    void the_families_without_a_size_in_the_papers_run_too() {
        Results results = succeed(
                "primitives",
                "--budget",
                "0",
                "--algorithm",
                "CROSS-rsdp-256-small,Falcon-padded-512,MAYO-2,Dilithium2-AES,Picnic3-L1,SPHINCS+-SHA2-128f-robust,XMSSMT-SHA2_20/4_256,HSS-LMS-SHA256_H10_W4");

        assertThat(results.section("signatures").orElseThrow().rows())
                .hasSize(9)
                .allSatisfy(row -> assertThat(row.timings()).containsOnlyKeys("keygen", "sign", "verify"));
    }

    @Test
    void certificates_are_made_for_classical_post_quantum_and_hybrid_keys() {
        Results results = succeed(
                "pki",
                "--budget",
                "0",
                "--algorithm",
                "P-521,ML-DSA-87,Dilithium5,P521+Falcon-1024,MLDSA87-ECDSA-P521");

        Map<String, Double> bytes = new HashMap<>();
        results.section("pki")
                .orElseThrow()
                .rows()
                .forEach(row -> bytes.put(row.subject().name(), row.value("certificateBytes")));
        // The lab's own encoding must cost what the product's does. The two signatures differ by 32 bytes.
        assertThat(bytes.get("ML-DSA-87") - bytes.get("Dilithium5")).isBetween(32.0, 100.0);
        assertThat(bytes.get("MLDSA87-ECDSA-P521-SHA512")).isGreaterThan(bytes.get("ML-DSA-87"));
        assertThat(results.section("raavi").orElseThrow().rows())
                .hasSize(2)
                .allMatch(row -> row.value("timesP521") > 1);
    }

    @Test
    void each_operation_on_the_ledger_stands_beside_xus_first_row() {
        Results results =
                succeed("ledger", "--budget", "0", "--algorithm", "ML-DSA-44,Falcon-512,ML-KEM-512,SIKE-p434");

        Section ours = results.section("ledger").orElseThrow();
        assertThat(ours.measured())
                .hasSize(16)
                .filteredOn(row -> row.operation().equals("encapsulate"))
                .allSatisfy(row -> assertThat(row.timings()).containsOnlyKeys("cryptography", "contract", "commit"));
        assertThat(ours.rows())
                .filteredOn(row -> row.subject().standing() == Maturity.BROKEN)
                .hasSize(2)
                .allMatch(row -> row.note().contains("only the catalogue"));
        assertThat(results.section("xu").orElseThrow().rows().subList(0, 8))
                .allMatch(row -> row.value("contract") > 0)
                .extracting(row -> row.value("paper.contract"))
                .containsExactly(1.4, 1.7, 2.4, 1.6, 2.0, 0.5, 0.7, 0.6);
    }

    @Test
    void the_default_run_has_every_experiment_and_advice_from_it_says_what_it_rests_on() throws IOException {
        Results results = succeed("run", "--budget", "0");
        Path cutShort = Files.writeString(
                dir.resolve("cut.json"), ResultJson.write(results).replaceFirst("(\"partial\" ?: ?)false", "$1true"));

        Results advice = succeed("recommend", "--from", cutShort.toString(), "--level", "3");

        assertThat(results.sections())
                .extracting(Section::id)
                .contains("recommendation", "signatures", "kems", "pki", "ledger");
        assertThat(advice.partial()).isTrue();
        assertThat(String.join(" ", advice.sections().getFirst().notes()))
                .contains("Only the measured families", "single cold run");
    }

    @Test
    void the_constrained_preset_is_pure_java_and_says_so() {
        Results results = succeed("primitives", "--constrained", "--budget", "0", "--algorithm", "ML-KEM-512");

        assertThat(results.machine().describe()).contains("stand-in for a phone");
        assertThat(results.section("kems").orElseThrow().measured())
                .extracting(row -> row.subject().engine())
                .containsExactly("bouncycastle");
    }

    @Test
    void an_algorithm_that_overruns_is_given_up() {
        Results results =
                succeed("primitives", "--budget", "0", "--overrun", "0", "--algorithm", "Rainbow-V-Classic,GeMSS256");

        assertThat(results.section("signatures").orElseThrow().rows())
                .hasSize(2)
                .allMatch(row -> row.timings().isEmpty() && row.note().contains("--overrun"));
        assertThat(ProcessHandle.current().children()).isEmpty();
    }

    @Test
    @Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void an_experiment_ends_while_the_common_pool_is_taken() {
        int threads = ForkJoinPool.getCommonPoolParallelism()
                + ForkJoinPool.commonPool().getPoolSize();
        var gate = new Semaphore(0);
        for (int i = 0; i < threads; i++) {
            ForkJoinPool.commonPool().execute(gate::acquireUninterruptibly);
        }
        try {
            assertThat(succeed("primitives", "--budget", "0", "--algorithm", "ML-KEM-512")
                            .section("kems")
                            .orElseThrow()
                            .measured())
                    .isNotEmpty();
        } finally {
            gate.release(threads);
        }
    }

    @Test
    void jmh_measures_the_same_operations() {
        Ran ran = lab(dir, "jmh", "--json", "--budget", "0", "--algorithm", "ML-KEM-512", "--engine", "liboqs");

        assertThat(ran.results().section("jmh").orElseThrow().rows())
                .allMatch(row -> row.value("jmh") > 0)
                .extracting(Row::operation)
                .containsExactlyInAnyOrder("keygen", "encapsulate", "decapsulate");
    }

    private Results succeed(String... arguments) {
        Ran ran = lab(
                dir, Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray(String[]::new));
        assertThat(ran.status()).as(ran.err() + ran.out()).isZero();
        return ran.results();
    }
}

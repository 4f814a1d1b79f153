package io.pqtrust.loadtest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class WorkloadTest {

    @Test
    void the_rate_is_shared_among_scenarios_and_then_algorithms() {
        assertThat(series(
                        "--scenarios=verification,exchange",
                        "--signatures=ML-DSA-44,mldsa87",
                        "--rate=6",
                        "--seconds=10"))
                .extracting(each -> each.scenario() + " " + each.algorithm().name() + " " + each.measured())
                .containsExactly("verification ML-DSA-44 25", "verification ML-DSA-87 25", "exchange ML-KEM-768 10");
    }

    @Test
    void the_shortest_mix_runs_every_scenario() {
        assertThat(series("--rate=1", "--seconds=1"))
                .allMatch(each -> each.measured() == 1)
                .extracting(Workload.Series::scenario)
                .containsExactly(Scenario.values());
    }

    @Test
    void exchanges_pair_each_user_with_every_other() {
        Set<String> pairs = new HashSet<>();
        UserVisits.inPairs(List.of("a", "b", "c"), 12, (sender, recipient) -> {
            pairs.add(sender + recipient);
            return _ -> {};
        });
        assertThat(pairs).containsExactlyInAnyOrder("ab", "ac", "ba", "bc", "ca", "cb");
    }

    @ParameterizedTest
    @CsvSource({
        "PQTRUST_LOAD_RATE, 0, --rate", "PQTRUST_LOAD_RATE, NaN, --rate", "PQTRUST_LOAD_RATE, 1e9, at most 500",
        "PQTRUST_LOAD_WARM_UP, soon, --warm-up", "PQTRUST_LOAD_USERS, 1, --users",
                "PQTRUST_LOAD_SCENARIOS, 'login,logout', logout",
        "PQTRUST_LOAD_KEMS, ML-DSA-65, ML-DSA-65", "PQTRUST_LOAD_DRIVERS, soap, soap",
                "PQTRUST_LOAD_RATE, '', no stack to load"
    })
    void a_wrong_setting_is_named_before_anything_starts(
            String variable, String value, String named, @TempDir Path home) {
        var errors = new StringWriter();
        int status = LoadTest.command(Map.of(variable, value, "PQTRUST_HOME", home.toString()))
                .setErr(new PrintWriter(errors, true))
                .execute();
        assertThat(errors.toString()).contains(named);
        assertThat(status).isEqualTo(2);
    }

    private static List<Workload.Series> series(String... arguments) {
        return CommandLine.populateCommand(new LoadOptions(), arguments)
                .workload(false)
                .allSeries();
    }
}

package io.pqtrust.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.cli.cert.InspectCommand;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class StartTest extends CliTest {

    @Test
    void only_the_named_command_is_built() {
        assertThat(Commands.neededFor(List.of("--json", "inspect", "cert"))).containsExactly(InspectCommand.class);
        assertThat(Commands.neededFor(List.of("--version"))).isEmpty();
    }

    @Test
    void options_may_come_before_the_command() {
        assertThat(run("--timeout", "5", "algorithms").out()).contains("ML-DSA-65");
    }

    @Test
    void help_suggestions_and_completion_know_every_command() {
        assertThat(run("--help").out()).contains("exchange", "ledger");
        assertThat(run("inspct").err()).contains("did you mean", "inspect");
        assertThat(run("completion").out()).contains("complete -F", "_picocli_pqtrust_exchange_send", "--key-out");
    }

    @Test
    void every_command_of_the_training_run_succeeds() throws IOException {
        assertThat(ClassDataTraining.succeeds()).isTrue();
    }
}

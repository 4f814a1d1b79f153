package io.pqtrust.e2e;

import static io.pqtrust.client.Service.CA;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.Service;
import io.pqtrust.crypto.Randomness;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A second copy of a service, against the running stack's database, with one secret wrong or missing. */
@StackTest
@Tag("slow")
class StartupIT {
    private final Stack stack;

    StartupIT(Stack stack) {
        this.stack = stack;
    }

    @Test
    void a_wrong_master_key_stops_start_up_and_changes_nothing() {
        Map<String, String> settings = settings(CA);
        String wrong = Base64.getEncoder().encodeToString(Randomness.bytes(32));
        settings.put("PQTRUST_MASTER_KEY", wrong);
        settings.put("PQTRUST_ADMIN_TOKEN", HexFormat.of().formatHex(Randomness.bytes(32)));

        Snapshot.assertUnchangedBy(
                stack,
                () -> assertThat(failure(CA, settings))
                        .contains("The master key is wrong", "PQTRUST_MASTER_KEY")
                        .doesNotContain(wrong));
    }

    @ParameterizedTest
    @CsvSource({"KEX, PQTRUST_MASTER_KEY, No master key is set", "LEDGER, PQTRUST_ADMIN_TOKEN, No admin token is set"})
    void a_secret_has_no_default(Service service, String variable, String message) {
        Map<String, String> settings = settings(service);
        settings.remove(variable);

        assertThat(failure(service, settings)).contains(message, "Set " + variable);
    }

    private Map<String, String> settings(Service service) {
        Map<String, String> settings = new HashMap<>(stack.running().serviceEnvironment(service.toString()));
        settings.put("SERVER_PORT", "0");
        settings.put("SPRING_GRPC_SERVER_PORT", "0");
        return settings;
    }

    private String failure(Service service, Map<String, String> settings) {
        ProcessResult run = ProcessResult.run(stack.running().serviceCommand(service.toString()), settings)
                .exited(1);
        String output = run.out() + run.err();
        assertThat(output).as("a message in place of a stack trace").doesNotContain("\tat ", "stack_trace");
        return output;
    }
}

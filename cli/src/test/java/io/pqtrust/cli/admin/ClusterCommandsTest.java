package io.pqtrust.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.cli.CliTest;
import org.junit.jupiter.api.Test;

class ClusterCommandsTest extends CliTest {
    @Test
    void waiting_gives_up_with_the_reason_that_the_service_gave() {
        answer(503, "{\"reason\": \"the trust list file does not exist yet\"}");

        Result result = run("cluster", "wait", url + "/actuator/health", "--timeout", "1");

        assertThat(result.status()).isEqualTo(3);
        assertThat(result.err()).contains("the trust list file does not exist yet");
        assertThat(requests).containsOnly("/actuator/health null");
    }

    @Test
    void founding_outside_a_pod_points_to_trust_init() {
        Result result = run("cluster", "found", "banks", "--organisation=Org1MSP", "--secret=s", "--release=r");

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("pqtrust trust init");
    }
}

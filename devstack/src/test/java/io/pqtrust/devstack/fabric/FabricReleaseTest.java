package io.pqtrust.devstack.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FabricReleaseTest {
    @ParameterizedTest
    @CsvSource({
        "2.3.0, false, V2_0",
        "2.4.9, true, V2_0",
        "v2.5.12, true, V2_5",
        "v3.0.0, true, V2_5",
        "3.1.5-snapshot-0c423ac, true, V2_5"
    })
    void the_version_decides_the_gateway_and_the_capability(String version, boolean gateway, String capability) {
        FabricRelease release = FabricRelease.parse(printed(version), () -> "");

        assertThat(release.hasGateway()).isEqualTo(gateway);
        assertThat(release.capability()).isEqualTo(capability);
    }

    @Test
    void a_peer_that_states_no_version_is_known_by_its_commands() {
        assertThat(FabricRelease.parse(printed("latest"), () -> "start|reset").hasGateway())
                .isFalse();
        assertThat(FabricRelease.parse(printed("latest"), () -> "start|reset|unjoin")
                        .hasGateway())
                .isTrue();
    }

    @Test
    void a_release_that_cannot_join_channels_by_osnadmin_is_refused() {
        assertThatThrownBy(() -> FabricRelease.parse(printed("2.2.15"), () -> ""))
                .hasMessage("Fabric 2.2 is too old; use 2.5 or 3.x");
    }

    private static String printed(String version) {
        return "peer:\n Version: " + version + "\n Go version: go1.26.8\n";
    }
}

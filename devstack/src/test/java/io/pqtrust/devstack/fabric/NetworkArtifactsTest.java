package io.pqtrust.devstack.fabric;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.devstack.PrivateFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NetworkArtifactsTest {
    @TempDir
    Path dir;

    @BeforeEach
    void a_network_was_created_by_fabric_3() {
        PrivateFiles.write(dir.resolve("material/first-port"), "7020\n");
        PrivateFiles.write(dir.resolve("material/capability"), "V2_5\n");
    }

    @Test
    void other_ports_are_refused_with_the_way_back() {
        assertThatThrownBy(() -> NetworkArtifacts.check(new NetworkLayout(dir, 7120), new FabricRelease(3, 1)))
                .hasMessageContainingAll("created on ports from 7020", "lower --port by 100");
    }

    @Test
    void a_release_that_cannot_read_the_channel_is_refused() {
        assertThatThrownBy(() -> NetworkArtifacts.check(new NetworkLayout(dir, 7020), new FabricRelease(2, 3)))
                .hasMessageContaining("needs Fabric 2.5 or later, not 2.3");
    }
}

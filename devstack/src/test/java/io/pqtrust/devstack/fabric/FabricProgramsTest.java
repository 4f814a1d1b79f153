package io.pqtrust.devstack.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FabricProgramsTest {
    @TempDir
    Path dir;

    @Test
    void the_first_match_on_the_path_wins() throws IOException {
        Path first = folder("first", "peer");
        Path second = folder("second", "peer", "orderer", "configtxgen", "cryptogen", "osnadmin");

        assertThat(FabricPrograms.find(Map.of("PATH", first + ":" + second)))
                .containsEntry("peer", first.resolve("peer"))
                .containsEntry("orderer", second.resolve("orderer"));
    }

    @Test
    void fabric_bin_is_never_topped_up_from_the_path() throws IOException {
        Path bin = folder("bin", "peer", "orderer", "configtxgen");
        Path other = folder("other", "cryptogen", "osnadmin");

        assertThatThrownBy(() -> FabricPrograms.find(Map.of("FABRIC_BIN", bin.toString(), "PATH", other.toString())))
                .hasMessageStartingWith("cannot find Fabric's cryptogen, osnadmin in " + bin);
    }

    @Test
    void without_fabric_the_message_says_how_to_get_it() {
        assertThatThrownBy(() -> FabricPrograms.find(Map.of()))
                .hasMessageContainingAll("on PATH", "2.5 or 3.x", "FABRIC_BIN", "--ledger local");
    }

    private Path folder(String name, String... programs) throws IOException {
        Path folder = Files.createDirectory(dir.resolve(name));
        for (String program : programs) {
            assertThat(Files.createFile(folder.resolve(program)).toFile().setExecutable(true))
                    .isTrue();
        }
        return folder;
    }
}

package io.pqtrust.adapter.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FabricSettingsTest {
    @ParameterizedTest
    @CsvSource({
        "PQTRUST_FABRIC_PEER, '', is not set",
        "PQTRUST_FABRIC_PEER, peer0.example.com, must be HOST:PORT",
        "PQTRUST_FABRIC_PEER, grpcs://peer0.example.com:7051, must be HOST:PORT",
        "PQTRUST_FABRIC_PEER, 'peer0:7051,', must be HOST:PORT",
        "PQTRUST_FABRIC_TLS_NAME, 'peer0,peer1', must hold one name",
        "PQTRUST_FABRIC_PINS, pqca:2, must list [CHANNEL/]NAME:VERSION:SEQUENCE",
        "PQTRUST_FABRIC_PINS, pqcaa:2:2, must list",
        "PQTRUST_FABRIC_PINS, 'pqca:2:2, pqca:3:3', names pqca twice",
        "PQTRUST_FABRIC_TLS_ROOT, ' ', is not set",
        "PQTRUST_LEDGER_ORGANISATION, '', is not set",
        "PQTRUST_FABRIC_MSP_DIR, '', is not set",
        "PQTRUST_FABRIC_TIMEOUT_SECONDS, 0, must be a positive whole number",
        "PQTRUST_FABRIC_TIMEOUT_SECONDS, 30s, must be a positive whole number"
    })
    void a_wrong_setting_is_named(String variable, String value, String complaint) {
        Map<String, String> variables = new HashMap<>(Map.of(
                "PQTRUST_FABRIC_PEER", "peer0.example.com:7051",
                "PQTRUST_FABRIC_TLS_ROOT", "ca.crt",
                "PQTRUST_LEDGER_ORGANISATION", "Org1MSP",
                "PQTRUST_FABRIC_MSP_DIR", "msp"));
        variables.put(variable, value);

        assertThatThrownBy(() -> FabricSettings.read(variables::get))
                .hasMessageStartingWith(variable + " " + complaint);
    }

    @ParameterizedTest
    @CsvSource({
        "main, pqca, 1.1, 2, true",
        "main, pqca, 1.1, 3, false",
        "main, pqca, 1.2, 2, false",
        "trade, pqca, 1.1, 2, false",
        "trade, pqca, 7, 9, true",
        "main, pquser, 1, 1, true",
        "main, pquser, 1, 2, false"
    })
    void version_and_sequence_must_both_match_the_closest_pin(
            String channel, String contract, String version, long sequence, boolean matches) {
        ChaincodePins pins = ChaincodePins.parse(List.of("pqca:1.1:2", "trade/pqca:7:9"));

        assertThat(pins.compare(channel, contract, Optional.of(new ChaincodePins.Definition(version, sequence)))
                        .ok())
                .isEqualTo(matches);
        assertThat(pins.compare(channel, contract, Optional.empty()).detail()).contains("is not defined");
    }
}

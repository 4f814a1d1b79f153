package io.pqtrust.adapter.fabric;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FabricSettingsTest {
    @ParameterizedTest
    @CsvSource({
        "PQTRUST_FABRIC_PEER, '', is not set",
        "PQTRUST_FABRIC_PEER, peer0.example.com, must be HOST:PORT",
        "PQTRUST_FABRIC_PEER, grpcs://peer0.example.com:7051, must be HOST:PORT",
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
}

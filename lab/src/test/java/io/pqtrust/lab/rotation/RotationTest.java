package io.pqtrust.lab.rotation;

import static io.pqtrust.lab.Fixtures.lab;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.crypto.Secret;
import io.pqtrust.devstack.fabric.FabricNetwork;
import io.pqtrust.lab.Fixtures.Ran;
import io.pqtrust.lab.result.Maturity;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.tdue.Parameters;
import io.pqtrust.pki.vault.VaultId;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RotationTest {
    private final MemoryHost host = new MemoryHost(RotationChaincode.contract(false));
    private final VaultScheme vault = new VaultScheme("5 B", 5, VaultId.random(UUID.randomUUID()));
    private final ByteString message = ByteString.copyFromUtf8("hello");
    private final Secret key = vault.generate();
    private final VaultScheme.Layered fresh = vault.encrypt(key, message);

    @TempDir
    Path dir;

    @Test
    void without_the_flag_the_vault_is_timed_and_tdue_is_refused() {
        Ran ran = lab(dir, "rotation", "--budget", "0", "--json");

        List<Row> rows = ran.results().section("rotation").orElseThrow().rows();
        assertThat(ran.status()).isZero();
        assertThat(rows.subList(0, 2))
                .extracting(row -> row.value("messageBytes"))
                .containsExactly(32.0, 65_536.0);
        assertThat(rows.subList(2, rows.size())).hasSize(2).allSatisfy(row -> {
            assertThat(row.outcome()).isEqualTo(Row.Outcome.NOT_MEASURED);
            assertThat(row.note()).contains("refused", "insecure", "--insecure-tdue");
        });
    }

    @Test
    void with_the_flag_tdue_is_timed_beside_the_thesis_and_marked_in_every_output() {
        Path html = dir.resolve("report.html");
        Path csv = dir.resolve("report.csv");

        Ran ran = lab(dir, "rotation", "--insecure-tdue", "--budget=0", "--json", "--html=" + html, "--csv=" + csv);

        assertThat(ran.status()).isZero();
        Row second = ran.results().section("rotation").orElseThrow().rows().getLast();
        assertThat(second.subject().standing()).isEqualTo(Maturity.INSECURE);
        assertThat(second.timings()).containsOnlyKeys("keygen", "encrypt", "token", "update", "contract", "decrypt");
        assertThat(second.value("tokenBytes")).isBetween(414_000.0, 420_000.0);
        assertThat(ran.results()
                        .section("lee-rotation")
                        .orElseThrow()
                        .rows()
                        .getLast()
                        .figures())
                .containsEntry("paper.token", 126.841)
                .containsEntry("token", second.value("token"));
        assertThat(ran.results().section("lee-rotation-sizes").orElseThrow().rows())
                .hasSize(2);
        assertThat(html).content().contains("TDUE-1 (INSECURE)", "TDUE-2 (INSECURE)");
        assertThat(csv).content().contains("TDUE-1,tdue,0,insecure", "TDUE-2,tdue,0,insecure");
    }

    @Test
    void a_contract_that_does_not_update_fails_the_measurement() {
        ContractHost idle = new ContractHost() {
            @Override
            public Ledger.Endorsed endorse(
                    String function, List<ByteString> arguments, Map<String, ByteString> fields) {
                return host.endorse(
                        function.equals(RotationContract.UPDATE) ? RotationContract.GET : function, arguments, fields);
            }

            @Override
            public ByteString evaluate(String function, List<ByteString> arguments) {
                return host.evaluate(function, arguments);
            }
        };

        assertThatThrownBy(() -> new Rotation<>(vault).measure(idle, Duration.ZERO))
                .hasMessageContaining("another epoch's");
    }

    @Test
    void the_contract_counts_epochs_and_answers_an_update_with_nothing() {
        host.put(vault, fresh.bytes()).submit();
        VaultScheme.Layered current = fresh;
        Secret currentKey = key;

        for (int epoch = 0; epoch < 2; epoch++) {
            Secret next = vault.generate();
            Ledger.Endorsed update = host.update(vault, vault.token(current, currentKey, next));
            update.submit();
            assertThat(update.result()).isEmpty();
            current = vault.successor(current, host.get(vault));
            currentKey = next;
        }

        assertThat(vault.decrypt(currentKey, current)).isEqualTo(message);
    }

    @Test
    void the_contract_refuses_strangers_missing_inputs_and_tdue_that_was_not_asked_for() {
        ByteString token = vault.token(fresh, key, vault.generate());
        assertThatThrownBy(() -> host.update(vault, token)).hasMessageContaining("store it with Put");
        host.put(vault, fresh.bytes()).submit();
        var stranger = new MemoryHost(host.contract(), FabricNetwork.ORG2, host.values());

        assertThatThrownBy(() -> stranger.update(vault, token)).hasMessageContaining("only Org1MSP");
        assertThatThrownBy(() -> stranger.put(vault, token)).hasMessageContaining("only Org1MSP");
        assertThatThrownBy(() -> host.update(vault, ByteString.EMPTY)).hasMessageContaining("as a transient field");
        assertThatThrownBy(() -> host.evaluate("Get", List.of())).hasMessageContaining("id and its scheme");
        assertThatThrownBy(() -> host.evaluate("Drop", ContractHost.naming(vault)))
                .hasMessageContaining("no Drop");
        assertThatThrownBy(() -> host.put(new TdueScheme(Parameters.ONE_UPDATE), token))
                .hasMessageContaining("without the scheme tdue");
    }
}

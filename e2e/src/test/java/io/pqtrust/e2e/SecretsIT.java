package io.pqtrust.e2e;

import static io.pqtrust.client.Service.CA;
import static io.pqtrust.client.Service.KEX;
import static io.pqtrust.client.Service.LEDGER;
import static io.pqtrust.e2e.Stack.serial;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.WalletPasswords;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.pki.x509.PrivateKeyFile;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Searches all that the whole run left behind for all its secrets. Users' wallets and the stack's own files aside. */
@StackTest
@Isolated
@Tag("sweep")
@Tag("ledger")
@Order(Integer.MAX_VALUE)
class SecretsIT {
    private final Stack stack;
    private final String password = "correct horse " + UUID.randomUUID();
    private final String context = "merger " + UUID.randomUUID();
    private final byte[] planted;
    private final UnlockedWallet bob;
    private final String token;
    private final SharedKey sent;
    private final Map<String, byte[]> secrets;
    private final StackOutputs traces;

    SecretsIT(Stack stack) throws Exception {
        this.stack = stack;
        try (PqTrust client = stack.clientSettings()
                .walletPasswords(WalletPasswords.of(password.toCharArray()))
                .build()) {
            Session alice = client.session(stack.enroll("alice", SecurityLevel.DEFAULT, client)
                    .wallet()
                    .name());
            assertThat(alice.wallet().isEncrypted()).isTrue();
            bob = stack.enroll("bob");
            token = stack.login(alice);
            sent = alice.send(serial(bob), context);
            // A signature is public, and goes wherever its envelope does.
            planted = client.ledger()
                    .envelope(sent.id())
                    .getSignature()
                    .substring(0, 32)
                    .toByteArray();
            stack.session(bob).receive(sent.id());
            makeMistakesWithSecrets();
            assertThatThrownBy(() -> Tables.rows(
                            stack.database(CA), "SELECT '" + HexFormat.of().formatHex(planted) + "'::integer"))
                    .hasCauseInstanceOf(SQLException.class);
            stack.revoke(bob);
            secrets = StackSecrets.of(stack, client.wallets());
        }
        secrets.put("wallet password", password.getBytes(UTF_8));
        secrets.put("context", context.getBytes(UTF_8));
        traces = new StackOutputs(stack);
    }

    @Test
    void no_secret_is_in_a_block_a_kafka_record_a_log_or_a_column() {
        var search = new SecretScanner();
        secrets.forEach(search::add);

        assertThat(traces.find(search)).isEmpty();
    }

    @Test
    void the_search_knows_every_kind_of_secret() {
        String name = bob.wallet().name();

        assertThat(secrets)
                .containsKeys(
                        "admin-token",
                        "postgres.database-password",
                        "ca_service.database-password",
                        "ca-service master key",
                        "issuer root seed",
                        "issuer default expanded s1",
                        name + " identity expanded K",
                        name + " KEM expanded s",
                        "prekey of " + sent.id() + " for " + name + " seed");
        assertThat(secrets.values()).contains(token.getBytes(UTF_8), sent.key().reveal());
        assertThat(new SecretScanner()
                        .add("seed", secrets.get(name + " KEM seed"))
                        .in(PrivateKeyFile.unencrypted(bob.kemKey()).getBytes(UTF_8)))
                .containsExactly("seed");
    }

    @Test
    void the_search_finds_a_planted_value_in_blocks_topics_columns_and_a_log() {
        Set<String> places =
                traces.find(new SecretScanner().add("planted", planted)).keySet();

        assertThat(places)
                .contains(
                        "topic " + Kafka.RECORDS,
                        "topic " + Kafka.COMMITTED,
                        "kex-service public.envelopes.signed",
                        "log postgres.log");
        if (stack.isOnFabric()) {
            assertThat(places)
                    .as("the orderer's and both peers' blocks")
                    .filteredOn(place -> place.startsWith("blocks "))
                    .hasSize(3);
        } else {
            assertThat(places)
                    .contains("ledger-adapter public.local_blocks.data", "ledger-adapter public.local_state.value");
        }
    }

    @Test
    void the_search_finds_public_values_in_every_services_database_and_log() {
        SecretScanner search = new SecretScanner()
                .add(
                        "public key",
                        bob.kemKey().publicKey().info().getPublicKeyData().getBytes())
                .add("transaction", sent.anchor().getTxId())
                .add("jar", "/target/" + CA + ".jar")
                .add("jar", "/target/" + KEX + ".jar")
                .add("jar", "/target/" + LEDGER + ".jar");

        Map<String, Set<String>> found = traces.find(search);

        assertThat(found.get("ca-service public.certificates.der")).contains("public key");
        assertThat(found.get("kex-service public.certificates.record")).contains("public key");
        assertThat(found.get("ledger-adapter public.placements.placement")).contains("transaction");
        assertThat(List.of("log ca-service.log", "log kex-service.log", "log ledger-adapter.log", "command lines"))
                .allSatisfy(place -> assertThat(found.get(place)).contains("jar"));
    }

    /** A refusal is where a service is most tempted to log what it was given. */
    private void makeMistakesWithSecrets() {
        byte[] keyFile = PrivateKeyFile.unencrypted(bob.identityKey()).getBytes(UTF_8);
        stack.admin(CA).postCsr("/v1/certificates", keyFile).isProblem(400, "wrong-kind-of-file", "private key");
        stack.anonymous(CA).withToken(token).get("/v1/certificates").isProblem(401, "invalid-token", "unknown");
        stack.anonymous(LEDGER)
                .with("Authorization", stack.adminToken())
                .get("/v1/ledger")
                .isProblem(401, "missing-token", "Bearer");
        stack.anonymous(KEX)
                .post("/v1/logins", Map.of("password", password))
                .isProblem(400, "invalid-request", "password");
    }
}

package io.pqtrust.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.PqTrustBuilder;
import io.pqtrust.client.RekeyOptions;
import io.pqtrust.client.Service;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.WalletPasswords;
import io.pqtrust.client.wallet.Wallets;
import io.pqtrust.devstack.RunningStack;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A dev stack's settings serve that stack, and no other service. */
@StackTest
class DevSettingsIT {
    private final Stack stack;

    @TempDir
    Path dir;

    private final List<String> heard = new CopyOnWriteArrayList<>();
    private HttpServer other;
    private String otherUrl;
    private Map<String, String> sourced;

    DevSettingsIT(Stack stack) {
        this.stack = stack;
    }

    @BeforeEach
    void start_another_ca() throws IOException {
        other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        other.createContext("/", exchange -> {
            heard.add(exchange.getRequestURI().getPath() + " "
                    + exchange.getRequestHeaders().getFirst("Authorization"));
            byte[] answer = "{\"issuable\":{\"valid\":true}}".getBytes(UTF_8);
            exchange.sendResponseHeaders(200, answer.length);
            exchange.getResponseBody().write(answer);
            exchange.close();
        });
        other.start();
        otherUrl = "http://127.0.0.1:" + other.getAddress().getPort();
        sourced = new HashMap<>(RunningStack.in(stack.dir()).environment());
        sourced.put("PQTRUST_HOME", dir.toString());
    }

    @AfterEach
    void stop() {
        other.stop(0);
    }

    @Test
    void a_wallet_enrolled_against_the_stack_is_encrypted_and_opens_without_the_stack() {
        String name = stack.name("ada");
        try (PqTrust client = PqTrust.builder().environment(sourced).build()) {
            assertThat(client.enroll(name, EnrollmentOptions.of("CN=" + name))
                            .wallet()
                            .isEncrypted())
                    .isTrue();
            client.rekey(name, RekeyOptions.defaults());
        }
        Wallets later = PqTrust.builder()
                .home(dir)
                .walletPasswords(WalletPasswords.of("for others".toCharArray()))
                .wallets();

        assertThat(later.unlock(name).wallet().isEncrypted()).isTrue();

        later.changePassword(name, WalletPasswords.of("mine".toCharArray()));
        assertThatThrownBy(
                        () -> PqTrust.builder().environment(sourced).wallets().unlock(name))
                .hasMessageContaining("PQTRUST_WALLET_PASSWORD");
        sourced.put("PQTRUST_WALLET_PASSWORD", "mine");
        try (PqTrust client = PqTrust.builder().environment(sourced).build()) {
            SharedKey sent = client.session(name)
                    .send(client.wallets().read(name).identity().serial());
            assertThat(client.session(name).receive(sent.id()).isForwardSecret())
                    .isTrue();
        }
    }

    @Test
    void a_sourced_token_and_password_go_to_no_other_ca() {
        Map<String, String> changed = new HashMap<>(sourced);
        changed.put("PQTRUST_CA_URL", otherUrl);

        for (PqTrustBuilder aimed : List.of(
                PqTrust.builder().environment(changed),
                PqTrust.builder().environment(sourced).address(Service.CA, otherUrl))) {
            try (PqTrust client = aimed.build()) {
                assertThatThrownBy(() -> client.profiles().get("identity")).hasMessageContaining("PQTRUST_TOKEN");
            }
            try (PqTrust client = aimed.token("theirs").build()) {
                assertThatThrownBy(() -> client.enroll("ada", EnrollmentOptions.of("CN=Ada")))
                        .hasMessageContaining("needs a password");
            }
        }
        assertThat(heard).isNotEmpty().noneMatch(request -> request.contains(stack.adminToken()));
    }

    @Test
    void the_command_knows_the_stack_by_its_file_and_in_the_shell() {
        String name = stack.name("bob");
        var bare = new Cli(Map.of("PQTRUST_HOME", dir.toString())).asProcess();

        JsonNode enrolled = bare.json(
                0,
                "enroll",
                name,
                "--subject",
                "CN=" + name,
                "--env-file",
                stack.dir().resolve("env"));
        ProcessResult elsewhere = new Cli(sourced).run("cert", "list", "--ca-url", otherUrl);

        assertThat(enrolled.required("encrypted").booleanValue()).isTrue();
        bare.json(0, "key", "export", name, "--kem", "--no-password", "-o", dir.resolve("key.pem"));
        assertThat(elsewhere.exited(1).err()).contains("dev stack's settings were left out");
        assertThat(heard).isEmpty();
    }
}

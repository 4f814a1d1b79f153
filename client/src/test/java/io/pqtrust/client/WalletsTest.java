package io.pqtrust.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.internal.wallet.WalletFile;
import io.pqtrust.client.wallet.v1.StoredWallet;
import io.pqtrust.crypto.PrivateKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WalletsTest extends ScriptedTest {
    private PqTrust withPassword(String password) {
        return services.client(settings().walletPasswords(WalletPasswords.of(password.toCharArray())));
    }

    @Test
    void a_new_wallet_with_no_password_is_refused() {
        PqTrust client = services.client(
                PqTrust.builder().home(home).token("operator").address(Service.CA, "https://ca.invalid"));

        assertFails(() -> client.enroll("alice", ALICE), "wallet-password-needed", "PQTRUST_WALLET_PASSWORD");
        assertThat(client.wallets().contains("alice")).isFalse();
    }

    @Test
    void only_the_owner_can_read_anything_that_is_written() throws IOException {
        assertThat(client().enroll("Mary O'Neil", ALICE).wallet().isEncrypted()).isFalse();

        try (Stream<Path> tree = Files.walk(home.resolve("wallets"))) {
            assertThat(tree.toList())
                    .noneMatch(path -> path.toString().endsWith(".tmp"))
                    .allSatisfy(path -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                            .isEqualTo(Files.isDirectory(path) ? "rwx------" : "rw-------"));
        }
    }

    @Test
    void a_password_hides_the_keys_but_not_the_certificates() throws IOException {
        Wallet wallet = withPassword("caf\u00e9").enroll("alice", ALICE).wallet();

        assertThat(client().wallets().read("alice").identity()).isEqualTo(wallet.identity());
        assertFails(() -> client().session("alice"), "wallet-password-needed", "PQTRUST_WALLET_PASSWORD");
        assertFails(() -> withPassword("cafe").session("alice"), "wallet-wrong-password", "wrong password");
        PrivateKey key = withPassword("cafe\u0301").wallets().unlock("alice").kemKey();
        assertThat(key.publicKey()).isEqualTo(wallet.kem().certificate().publicKey());
        assertThat(Files.readString(wallet.path()))
                .doesNotContain(Base64.getEncoder().encodeToString(key.encoded().reveal()));
        assertThat(wallet.file().read().toByteString().toString(ISO_8859_1))
                .doesNotContain(new String(key.encoded().reveal(), ISO_8859_1));
    }

    @Test
    void a_password_that_the_locale_mangled_is_refused() {
        assertFails(() -> withPassword("caf\uFFFD\uFFFD").enroll("alice", ALICE), "invalid-settings", "UTF-8");

        assertThat(client().wallets().contains("alice")).isFalse();
    }

    @Test
    void a_file_cannot_demand_unbounded_work() {
        WalletFile file = withPassword("x").enroll("alice", ALICE).wallet().file();
        StoredWallet.Builder greedy = file.read().toBuilder();
        greedy.getEncryptedKeysBuilder().setMemoryKib(Integer.MAX_VALUE);
        file.replace(file.read(), greedy.build());

        assertFails(() -> withPassword("x").session("alice"), "wallet-unreadable", "out of range");
    }

    @Test
    void a_later_format_asks_for_an_upgrade() {
        WalletFile file = client().enroll("alice", ALICE).wallet().file();
        file.replace(file.read(), file.read().toBuilder().setVersion(2).build());

        assertFails(() -> client().session("alice"), "wallet-unreadable", "upgrade");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{", "{}", "[]", "{\"version\":1,\"plainKeys\":{}}"})
    void a_damaged_wallet_is_named_and_left_alone(String content) throws IOException {
        Path file =
                Files.writeString(Files.createDirectory(home.resolve("wallets")).resolve("alice.json"), content);

        assertFails(() -> client().session("alice"), "wallet-unreadable", file + " is damaged");
        assertFails(
                () -> client().enroll("alice", ALICE),
                content.contains("version") ? "wallet-exists" : "wallet-unreadable",
                file.toString());

        assertThat(file).hasContent(content);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "..", "../x", "a/../../x", "/x", "a\\b", ".hidden", "-x", "a\nb", "a\0b", "c:x"})
    void a_name_cannot_leave_the_directory(String name) {
        assertFails(() -> client().enroll(name, ALICE), "invalid-request", "cannot name a wallet");

        assertThat(client().wallets().contains(name)).isFalse();
        assertThat(home).isEmptyDirectory();
    }

    @Test
    void a_home_that_cannot_be_written_is_found_before_any_request() throws IOException {
        Files.createFile(home.resolve("wallets"));

        assertFails(() -> client().enroll("alice", ALICE), "wallet-unwritable", "in the way");

        assertThat(services.calls).isEmpty();
    }
}

package io.pqtrust.cli.enroll;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Json;
import io.pqtrust.cli.CliTest;
import io.pqtrust.cli.command.Passwords;
import io.pqtrust.client.wallet.v1.StoredWallet;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.x509.PrivateKeyFile;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WalletCommandsTest extends CliTest {
    private static final TestUser ADA = new TestConsortium().user("Ada");

    private Path wallet;

    @BeforeEach
    void store_a_wallet() throws IOException {
        var stored = StoredWallet.newBuilder()
                .setVersion(1)
                .addIdentityChains(ADA.identity().certificate().pem())
                .addKemChains(ADA.kem().certificate().pem());
        stored.getPlainKeysBuilder()
                .addKeys(ByteString.copyFrom(ADA.identityKey().encoded().reveal()))
                .addKeys(ByteString.copyFrom(ADA.kemKey().encoded().reveal()));
        wallet = Files.write(
                Files.createDirectory(home.resolve("wallets")).resolve("ada.json"), Json.print(stored.build()));
    }

    @Test
    void a_name_that_looks_like_hex_is_a_wallet_but_no_wallet_shadows_a_real_serial() throws IOException {
        Serial other = Serial.random();
        Files.copy(wallet, wallet.resolveSibling(other + ".json"));
        String trust = Files.writeString(
                        home.resolve("root.pem"), ADA.identity().certificate().pem())
                .toString();

        for (String who : List.of("ada", other.toString(), "0x0A:1B", "Zoë & Co")) {
            run("lookup", who, "--trust", trust);
        }

        assertThat(requests)
                .map(request -> request.split(" ", 2)[0].replaceFirst("known=\\p{XDigit}{64}", "known=HASH"))
                .containsExactly(
                        "/v1/users/" + ADA.identity().ref().serial() + "?sha256="
                                + Sha256.hex(ADA.identity().certificate().der())
                                + "&known=HASH&brief=true&devices=true",
                        "/v1/users/" + other + "?known=HASH&brief=true&devices=true",
                        "/v1/users/0a1b?known=HASH&brief=true&devices=true",
                        "/v1/users?subject=CN%3DZo%C3%AB%20%26%20Co");
    }

    @Test
    void nothing_is_sent_if_the_key_could_not_be_saved_or_would_replace_a_wallet() throws IOException {
        byte[] before = Files.readAllBytes(wallet);
        Path link = Files.createSymbolicLink(home.resolve("link"), wallet);

        for (String out : List.of(file("missing/key"), wallet.toString(), link.toString())) {
            Result result = run("exchange", "send", "--from", "ada", "--to", "ada", "--key-out", out);

            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err()).contains("cannot write " + out);
        }
        assertThat(requests).isEmpty();
        assertThat(wallet).hasBinaryContent(before);
    }

    @Test
    void a_key_is_exported_unencrypted_only_when_asked_and_then_privately_with_a_warning() throws IOException {
        Path out = Files.createFile(home.resolve("key.pem"));
        Files.setPosixFilePermissions(out, PosixFilePermissions.fromString("rw-r--r--"));

        assertThat(run("key", "export", "ada", "--kem", "-o", out.toString()).status())
                .isEqualTo(2);
        assertThat(out).isEmptyFile();
        assertThat(run("key", "export", "ada", "--kem", "--no-password", "-o", out.toString())
                        .err())
                .contains("not encrypted");

        assertThat(out).hasContent(PrivateKeyFile.unencrypted(ADA.kemKey()));
        assertThat(Files.getPosixFilePermissions(out)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void a_typed_password_must_be_typed_twice_alike() {
        typed.addAll(List.of("one", "other"));
        assertThat(run("key", "export", "ada", "--identity", "-o", file("key.pem"))
                        .err())
                .contains("differ");
        assertThat(home.resolve("key.pem")).doesNotExist();

        typed.addAll(List.of("one", "one"));
        run("key", "export", "ada", "--identity", "-o", file("key.pem"));
        assertThat(home.resolve("key.pem")).content().startsWith("-----BEGIN ENCRYPTED PRIVATE KEY-----");
    }

    @Test
    void the_keys_own_password_wins_over_the_wallets() {
        var both = Map.of("PQTRUST_KEY_PASSWORD", "key", "PQTRUST_WALLET_PASSWORD", "wallet");
        var one = Map.of("PQTRUST_KEY_PASSWORD", "", "PQTRUST_WALLET_PASSWORD", "wallet");

        assertThat(new Passwords(both, null, () -> false).toExportKey()).isEqualTo("key".toCharArray());
        assertThat(new Passwords(one, null, () -> false).toExportKey()).isEqualTo("wallet".toCharArray());
    }

    @Test
    void a_wallets_chain_is_written_without_a_service() {
        run("cert", "export", "ada", "--kem", "-o", file("kem.pem"));

        assertThat(home.resolve("kem.pem")).hasContent(ADA.kem().certificate().pem());
        assertThat(requests).isEmpty();
    }

    @Test
    void an_enrolment_that_reached_no_service_exits_3_and_leaves_no_wallet() {
        server.stop(0);

        Result result = run("enroll", "bob", "--subject", "CN=Bob");

        assertThat(result.status()).isEqualTo(3);
        assertThat(result.err()).contains("cannot connect to ca-service").doesNotContain("kept");
        assertThat(wallet.resolveSibling("bob.json")).doesNotExist();
    }
}

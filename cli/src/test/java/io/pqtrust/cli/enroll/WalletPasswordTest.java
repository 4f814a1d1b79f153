package io.pqtrust.cli.enroll;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Json;
import io.pqtrust.cli.CliTest;
import io.pqtrust.client.wallet.v1.StoredWallet;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WalletPasswordTest extends CliTest {
    private static final TestUser ADA = new TestConsortium().user("Ada");
    private static final PrivateKey EARLIER = PrivateKey.generate(Catalogue.ML_KEM_768);

    private Path wallet;

    @BeforeEach
    void store_a_plain_wallet_behind_a_link() throws IOException {
        var stored = StoredWallet.newBuilder()
                .setVersion(1)
                .addIdentityChains(ADA.identity().certificate().pem())
                .addKemChains(ADA.kem().certificate().pem());
        Stream.of(EARLIER, ADA.identityKey(), ADA.kemKey())
                .forEach(key -> stored.getPlainKeysBuilder()
                        .addKeys(ByteString.copyFrom(key.encoded().reveal())));
        wallet = Files.write(home.resolve("elsewhere.json"), Json.print(stored.build()));
        Files.createSymbolicLink(Files.createDirectory(home.resolve("wallets")).resolve("ada.json"), wallet);
        answer(200, "{\"issuable\":{\"valid\":true}}");
        environment.put("PQTRUST_KEY_PASSWORD", "the custody's");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "enroll bob --subject CN=Bob",
                "enroll bob --subject CN=Bob --custody",
                "key recover 01 --wallet bob",
                "bulk IN"
            })
    void with_no_password_or_an_empty_one_nothing_is_issued_or_written(String command) throws IOException {
        Path in = Files.writeString(home.resolve("in.csv"), "name\nBob\n");
        for (List<String> keys : List.of(List.<String>of(), List.of(""))) {
            typed.addAll(keys);

            Result result = run(command.replace("IN", in.toString()).split(" "));

            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err()).contains("PQTRUST_WALLET_PASSWORD", "--no-password");
        }
        assertThat(requests).allMatch(request -> request.startsWith("/v1/algorithms/"));
        assertThat(home.resolve("wallets/bob.json")).doesNotExist();
    }

    @Test
    void an_unfinished_wallet_is_refused_and_left_as_it_is() throws IOException {
        var stored = StoredWallet.newBuilder();
        Json.merge(Files.readAllBytes(wallet), stored, Json.Unknown.SKIP);
        stored.clearIdentityChains().clearKemChains().getPendingBuilder().setIdempotencyKey("begun");
        byte[] unfinished = Json.print(stored.build());
        Files.write(wallet, unfinished);
        environment.put("PQTRUST_WALLET_PASSWORD", "first");

        assertThat(run("wallet", "password", "ada").err()).contains("enroll again");
        assertThat(wallet).hasBinaryContent(unfinished);
    }

    @Test
    void a_password_is_set_changed_and_removed_and_every_key_stays() throws IOException {
        String plain = Files.readString(wallet);
        assertThat(run("wallet", "password", "ada").err()).contains("--no-password");

        environment.put("PQTRUST_WALLET_PASSWORD", "first");
        assertThat(run("wallet", "password", "ada").status()).isZero();
        assertThat(wallet).content().contains("encryptedKeys").doesNotContain("plainKeys");
        assertThat(run("wallet", "password", "ada").err()).contains("PQTRUST_NEW_WALLET_PASSWORD");

        environment.put("PQTRUST_NEW_WALLET_PASSWORD", "second");
        assertThat(run("wallet", "password", "ada").status()).isZero();
        assertThat(run("wallet", "password", "ada", "--no-password").err()).contains("wrong password");

        environment.keySet().removeIf(name -> name.endsWith("WALLET_PASSWORD"));
        typed.add("second");
        assertThat(run("wallet", "password", "ada", "--no-password").err()).contains("not encrypted");
        assertThat(wallet).hasContent(plain);
    }
}

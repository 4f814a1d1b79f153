package io.pqtrust.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Json;
import io.pqtrust.client.internal.transport.ServerSentEvents;
import io.pqtrust.client.internal.wallet.WalletFile;
import io.pqtrust.client.wallet.DirectoryWalletStore;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.client.wallet.v1.EncryptedKeys;
import io.pqtrust.client.wallet.v1.StoredWallet;
import io.pqtrust.crypto.Secret;
import io.pqtrust.fuzz.Target;
import io.pqtrust.pki.TestUser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The SDK's own readers. This class is in their package, because they are not public. */
public final class ClientTargets {
    private ClientTargets() {}

    public static List<Target> all(TestUser user) throws IOException {
        Secret key = Secret.random();
        byte[] data = "data".getBytes(UTF_8);
        return List.of(
                wallet(user),
                new Target(
                        "encrypted-data",
                        List.of(DataCipher.of(key).encrypt(data)),
                        List.of(RefusedException.class),
                        input -> assertThat(DataCipher.of(key).decrypt(input)).isEqualTo(data)),
                new Target(
                        "event-stream",
                        Target.texts(": alive\n\nevent: envelope\r\ndata: {}\n\n"),
                        List.of(IllegalStateException.class),
                        input -> new ServerSentEvents((type, event) -> {}).accept(input)));
    }

    private static Target wallet(TestUser user) throws IOException {
        var store = new DirectoryWalletStore(Files.createTempDirectory("pqtrust-fuzz"));
        Path path = store.pathOf("user");
        store.directory().toFile().deleteOnExit();
        path.toFile().deleteOnExit();
        var file = new WalletFile("user", store);
        StoredWallet plain = file.withKeys(List.of(user.identityKey(), user.kemKey()), WalletPasswords.none())
                .addIdentityChains(user.identity().certificate().pem())
                .addKemChains(user.kem().certificate().pem())
                .build();
        // The real costs would take half a second for each input, so this one's password is always wrong.
        ByteString filler = ByteString.copyFrom(new byte[16]);
        StoredWallet encrypted = plain.toBuilder()
                .setEncryptedKeys(EncryptedKeys.newBuilder()
                        .setMemoryKib(32)
                        .setIterations(1)
                        .setLanes(1)
                        .setSalt(filler)
                        .setNonce(filler.substring(4))
                        .setCiphertext(filler))
                .build();
        return new Target(
                "wallet", List.of(Json.print(plain), Json.print(encrypted)), List.of(WalletException.class), input -> {
                    Files.write(path, input);
                    StoredWallet stored = file.read();
                    Wallet wallet = Wallet.of(file, stored);
                    try {
                        var unlocked = new UnlockedWallet(
                                wallet, file.keys(stored, WalletPasswords.of("secret".toCharArray())));
                        assertThat(unlocked.identityKey().publicKey())
                                .isEqualTo(wallet.identity().certificate().publicKey());
                        assertThat(unlocked.kemKey().publicKey())
                                .isEqualTo(wallet.kem().certificate().publicKey());
                    } catch (WalletException e) {
                        if (e.reason() != WalletException.Reason.WRONG_PASSWORD) {
                            throw e;
                        }
                    }
                });
    }
}

package io.pqtrust.client.internal.confidential;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Json;
import io.pqtrust.client.internal.wallet.WalletEntries;
import io.pqtrust.client.internal.wallet.WalletKeyWrap;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.client.wallet.WalletStore;
import io.pqtrust.client.wallet.v1.VaultKeyFile;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.Problems;
import java.util.Optional;
import java.util.function.Function;

/** A wallet's vault keys in its store, each wrapped under the wallet's KEM key. */
public record VaultKeyEntries(UnlockedWallet user) {
    public static final int VERSION = 1;

    /** A secret, and the DER name of the owner who sent it. */
    public record Entry(Secret secret, ByteString owner) {}

    /** The function gives what an owner's entry is for. It opens for nothing else. */
    public void put(String id, Entry entry, Function<byte[], Transcript> purpose) {
        ByteString wrapped = new WalletKeyWrap(user)
                .wrap(user.wallet().kem(), purpose.apply(entry.owner.toByteArray()), entry.secret);
        entries()
                .put(
                        id,
                        Json.print(VaultKeyFile.newBuilder()
                                .setVersion(VERSION)
                                .setOwner(entry.owner)
                                .setWrappedKey(wrapped)
                                .build()));
    }

    /** Empty if it is absent or damaged, or for another purpose. */
    public Optional<Entry> read(String id, Function<byte[], Transcript> purpose) {
        var content = VaultKeyFile.newBuilder();
        return entries()
                .read(id)
                .filter(json -> Problems.refusal(() -> Json.merge(json, content, Json.Unknown.SKIP))
                        .isEmpty())
                .flatMap(json -> {
                    entries().requireKnown(id, content.getVersion(), VERSION);
                    return new WalletKeyWrap(user)
                            .unwrap(purpose.apply(content.getOwner().toByteArray()), content.getWrappedKey());
                })
                .map(secret -> new Entry(secret, content.getOwner()));
    }

    public WalletEntries entries() {
        return user.wallet().entries(WalletStore.Kind.VAULT_KEY);
    }
}

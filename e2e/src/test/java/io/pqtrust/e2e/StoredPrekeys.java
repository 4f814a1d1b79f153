package io.pqtrust.e2e;

import com.google.protobuf.ByteString;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.client.wallet.v1.PrekeyFile;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.envelope.PrekeyId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.Map;
import javax.crypto.Cipher;
import javax.crypto.IllegalBlockSizeException;
import javax.crypto.spec.SecretKeySpec;
import tools.jackson.databind.json.JsonMapper;

/** Reads a user's prekeys from the disk without the SDK's code, as a thief who has the wallet's keys can. */
final class StoredPrekeys {
    private static final String SUFFIX = "\\.(prekey|fallback)";

    private static final int SLOT_BYTES = 256;

    private StoredPrekeys() {}

    static Path directory(UnlockedWallet user) {
        return user.wallet().path().resolveSibling(user.wallet().name() + ".prekeys");
    }

    /** Those of the current KEM key. */
    static Map<PrekeyId, PrivateKey> of(UnlockedWallet user) throws IOException, GeneralSecurityException {
        Map<PrekeyId, PrivateKey> prekeys = new HashMap<>();
        for (Map.Entry<PrekeyId, byte[]> stored : wrappedKeys(user).entrySet()) {
            Secret key = user.kemKey()
                    .encoded()
                    .derive(Transcript.of("prekey file")
                            .add(1)
                            .add(stored.getKey().bytes().toByteArray()));
            Cipher cipher = Cipher.getInstance("AES/KWP/NoPadding");
            cipher.init(Cipher.DECRYPT_MODE, new SecretKeySpec(key.reveal(), "AES"));
            try {
                prekeys.put(stored.getKey(), PrivateKey.decode(Secret.of(cipher.doFinal(stored.getValue()))));
            } catch (IllegalBlockSizeException ofAnEarlierKemKey) {
                // That is how the JDK reports a failed integrity check.
            }
        }
        return prekeys;
    }

    private static Map<PrekeyId, byte[]> wrappedKeys(UnlockedWallet user) throws IOException {
        Map<PrekeyId, byte[]> wrapped = new HashMap<>();
        if (Files.notExists(directory(user))) {
            return wrapped;
        }
        for (Path file : StackOutputs.files(directory(user), ".*" + SUFFIX)) {
            wrapped.put(
                    PrekeyId.parse(file.getFileName().toString().replaceFirst(SUFFIX, "")),
                    JsonMapper.shared().readTree(file).required("wrappedKey").binaryValue());
        }
        for (Path file : StackOutputs.files(directory(user), ".*\\.batch")) {
            ByteString batch = ByteString.copyFrom(Files.readAllBytes(file));
            for (int at = 0; at < batch.size(); at += SLOT_BYTES) {
                ByteString key = PrekeyFile.parseDelimitedFrom(
                                batch.substring(at + Sha256.BYTES).newInput())
                        .getWrappedKey();
                if (!key.isEmpty()) {
                    wrapped.put(new PrekeyId(batch.substring(at, at + Sha256.BYTES)), key.toByteArray());
                }
            }
        }
        return wrapped;
    }
}

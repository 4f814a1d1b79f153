package io.pqtrust.e2e;

import com.google.protobuf.ByteString;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.envelope.PrekeyId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.crypto.Cipher;
import javax.crypto.IllegalBlockSizeException;
import javax.crypto.spec.SecretKeySpec;
import tools.jackson.databind.json.JsonMapper;

/** Reads a user's prekeys from the disk without the SDK's code, as a thief who has the wallet's keys can. */
final class StoredPrekeys {
    private static final String SUFFIX = "\\.(prekey|fallback)";

    private StoredPrekeys() {}

    static Path directory(UnlockedWallet user) {
        return user.wallet().path().resolveSibling(user.wallet().name() + ".prekeys");
    }

    /** Those of the current KEM key. */
    static Map<PrekeyId, PrivateKey> of(UnlockedWallet user) throws IOException, GeneralSecurityException {
        Map<PrekeyId, PrivateKey> prekeys = new HashMap<>();
        for (Path file :
                Files.exists(directory(user)) ? StackOutputs.files(directory(user), ".*" + SUFFIX) : List.<Path>of()) {
            var id = new PrekeyId(
                    ByteString.fromHex(file.getFileName().toString().replaceFirst(SUFFIX, "")));
            Secret key = user.kemKey()
                    .encoded()
                    .derive(Transcript.of("prekey file").add(1).add(id.bytes().toByteArray()));
            Cipher cipher = Cipher.getInstance("AES/KWP/NoPadding");
            cipher.init(Cipher.DECRYPT_MODE, new SecretKeySpec(key.reveal(), "AES"));
            try {
                byte[] wrapped = JsonMapper.shared()
                        .readTree(file)
                        .required("wrappedKey")
                        .binaryValue();
                prekeys.put(id, PrivateKey.decode(Secret.of(cipher.doFinal(wrapped))));
            } catch (IllegalBlockSizeException ofAnEarlierKemKey) {
                // That is how the JDK reports a failed integrity check.
            }
        }
        return prekeys;
    }
}

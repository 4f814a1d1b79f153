package io.pqtrust.kit.sealing;

import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.kit.ServiceSettings;
import io.pqtrust.kit.StartupException;
import java.util.Base64;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Seals secrets for the database under a data key, which is stored sealed under the master key. */
@Component
public final class Sealer {
    private static final String DATA_KEY = "data key";

    private final Secret dataKey;

    Sealer(ServiceSettings settings, JdbcClient jdbc) {
        Secret master = masterKey(settings.masterKey());
        // Of replicas that start together, one wins and the others read its key.
        jdbc.sql("INSERT INTO kit.data_keys (id, sealed) VALUES (1, ?) ON CONFLICT DO NOTHING")
                .param(SealedBox.seal(master, DATA_KEY, Secret.random()))
                .update();
        byte[] sealed = jdbc.sql("SELECT sealed FROM kit.data_keys WHERE id = 1")
                .query(byte[].class)
                .single();
        dataKey = SealedBox.open(master, DATA_KEY, sealed)
                .orElseThrow(
                        () -> new StartupException(
                                "The master key is wrong: it is not the one that this database's keys are sealed under.",
                                "Set PQTRUST_MASTER_KEY to the key that this database was first started with. Nothing has been changed."));
    }

    /** The context names the row, so that a sealed value moved to another row does not open. */
    public byte[] seal(String context, Secret value) {
        return SealedBox.seal(dataKey, context, value);
    }

    public Secret open(String context, byte[] sealed) {
        return SealedBox.open(dataKey, context, sealed)
                .orElseThrow(
                        () -> new IllegalStateException("the sealed " + context + " has been altered in the database"));
    }

    /** A hash that cannot be tried against guesses without the master key, for input that may hold a password. */
    public byte[] fingerprint(byte[] input) {
        return dataKey.derive(Transcript.of("fingerprint")).mac(input);
    }

    private static Secret masterKey(String base64) {
        if (!base64.strip().matches("[A-Za-z0-9+/]{43}=?")) {
            throw new StartupException(
                    base64.isBlank() ? "No master key is set." : "The master key is not 32 bytes in base64.",
                    "Set PQTRUST_MASTER_KEY, for a new database to the output of `openssl rand -base64 32`, and keep a copy apart from the database's backups.");
        }
        return Secret.of(Base64.getDecoder().decode(base64.strip()));
    }
}

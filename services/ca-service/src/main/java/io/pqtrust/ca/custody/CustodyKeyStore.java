package io.pqtrust.ca.custody;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.sealing.PasswordSealer;
import io.pqtrust.kit.sealing.SealedColumn;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.PrivateKeyFile;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import java.util.stream.Collectors;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Users' keys in the database, under their passwords and the master key. */
@Component
final class CustodyKeyStore {
    private final JdbcClient jdbc;
    private final PasswordSealer safe;
    private final GroupCommit commits;

    CustodyKeyStore(JdbcClient jdbc, PasswordSealer safe, GroupCommit commits) {
        this.jdbc = jdbc;
        this.safe = safe;
        this.commits = commits;
    }

    /** The signing key comes first. They are sealed as PKCS#8 PEM blocks. */
    void keep(Serial first, List<PrivateKey> keys, String password, CallContext call) {
        String pem = keys.stream().map(PrivateKeyFile::unencrypted).collect(Collectors.joining());
        commits.add(
                call,
                "INSERT INTO custody (serial, sealed) VALUES (?, ?)",
                first.toString(),
                safe.seal(context(first), password, Secret.of(pem.getBytes(US_ASCII)), call));
    }

    List<PrivateKey> open(Serial first, String password, CallContext call) {
        byte[] sealed = jdbc.sql("SELECT sealed FROM custody WHERE serial = ?")
                .param(first.toString())
                .query(byte[].class)
                .optional()
                .orElseThrow(CustodyKeyStore::none);
        return PkiFile.of(safe.open(context(first), password, sealed, call).reveal())
                .privateKeys();
    }

    void destroy(Serial first) {
        if (jdbc.sql("DELETE FROM custody WHERE serial = ?")
                        .param(first.toString())
                        .update()
                == 0) {
            throw none();
        }
    }

    @Bean
    static SealedColumn sealedCustody() {
        return new SealedColumn("custody", "serial", "sealed", "'custody ' || serial");
    }

    private static String context(Serial first) {
        return "custody " + first;
    }

    private static ProblemException none() {
        return new ProblemException(ProblemCode.UNKNOWN_KEY, "the CA keeps no key for this certificate");
    }
}

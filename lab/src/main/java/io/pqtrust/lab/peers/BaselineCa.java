package io.pqtrust.lab.peers;

import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.devstack.postgres.Database;
import io.pqtrust.devstack.postgres.Postgres;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;

/**
 * The least that an ML-DSA-65 CA could do: verify a signature, make one, and commit as many bytes as a certificate has.
 * It runs in the client's process, with no HTTP and no X.509. Requests and answers are a public key and a signature on it.
 */
final class BaselineCa implements CaUnderTest {
    static final String NAME = "floor";

    private final PrivateKey issuer = PrivateKey.generate(Catalogue.ML_DSA_65);
    private final Database database;
    private final ProcessHandle postgres;

    private BaselineCa(Database database, ProcessHandle postgres) {
        this.database = database;
        this.postgres = postgres;
    }

    static BaselineCa start(Workspace site, int port) {
        Database database = Postgres.start(site.dir(), port, site.supervisor()).database(NAME);
        try (Connection connection = database.connect();
                Statement sql = connection.createStatement()) {
            sql.execute(
                    "CREATE TABLE certificates (serial uuid PRIMARY KEY DEFAULT gen_random_uuid(), der bytea STORAGE PLAIN NOT NULL)");
        } catch (SQLException e) {
            throw new ComparisonException("cannot make the floor's table: " + e.getMessage(), e);
        }
        String pid = PrivateFiles.read(site.dir().resolve("run").resolve("postgres.pid"))
                .strip();
        return new BaselineCa(database, ProcessHandle.of(Long.parseLong(pid)).orElseThrow());
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String setup() {
        return "ML-DSA-65 verify and sign in the client, one PostgreSQL commit";
    }

    @Override
    public PreparedRequest prepare(String commonName) {
        PrivateKey key = PrivateKey.generate(Catalogue.ML_DSA_65);
        return new PreparedRequest(
                commonName, key.publicKey(), signed(key.publicKey().encoded(), key));
    }

    @Override
    public ClientConnection connect() throws IOException {
        try {
            return new Inserts(database.connect());
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    @Override
    public String check(PreparedRequest order, byte[] answer) {
        PublicKey key = PublicKey.decode(key(answer));
        if (!order.isFor(key) || !issuer.publicKey().verifies(key(answer), signature(answer))) {
            throw new ComparisonException("the floor did not sign the key that it was given");
        }
        return HexFormat.of().formatHex(key.hash());
    }

    @Override
    public Map<String, ProcessHandle> processes() {
        return Map.of("postgres", postgres);
    }

    private static byte[] signed(byte[] key, PrivateKey signer) {
        byte[] signature = signer.sign(key);
        return ByteBuffer.allocate(signature.length + key.length)
                .put(signature)
                .put(key)
                .array();
    }

    private static byte[] signature(byte[] signed) {
        return Arrays.copyOf(signed, Catalogue.ML_DSA_65.outputBytes());
    }

    private static byte[] key(byte[] signed) {
        return Arrays.copyOfRange(signed, Catalogue.ML_DSA_65.outputBytes(), signed.length);
    }

    private final class Inserts implements ClientConnection {
        private final Connection connection;

        Inserts(Connection connection) {
            this.connection = connection;
        }

        @Override
        public byte[] send(byte[] request) throws IOException {
            byte[] key = key(request);
            if (!PublicKey.decode(key).verifies(key, signature(request))) {
                throw new IOException("a request's signature is wrong");
            }
            byte[] issued = signed(key, issuer);
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO certificates (der) VALUES (?)")) {
                insert.setBytes(1, issued);
                insert.executeUpdate();
                return issued;
            } catch (SQLException e) {
                throw new IOException(e);
            }
        }

        @Override
        public void close() throws IOException {
            try {
                connection.close();
            } catch (SQLException e) {
                throw new IOException(e);
            }
        }
    }
}

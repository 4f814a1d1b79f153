package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.devstack.postgres.Database;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * The least that an exchange could cost: its cryptography and its durable writes, in one process, with no HTTP, Kafka or
 * parsing. The envelope and the confirmation are each signed once, verified by kex-service and by the contract, and
 * committed by kex-service and by the ledger. The recipient verifies the envelope too, and replaces its prekey.
 */
final class ExchangeFloor implements IntConsumer, AutoCloseable {
    private final PrivateKey identity = PrivateKey.generate(Catalogue.ML_DSA_65);
    private final PrivateKey certified = PrivateKey.generate(Catalogue.ML_KEM_768);
    private final List<Connection> connections = new ArrayList<>();

    ExchangeFloor(Database database) throws SQLException {
        for (int pair = 0; pair < SdkLoad.PAIRS; pair++) {
            connections.add(database.connect());
        }
        try (Statement sql = connections.getFirst().createStatement()) {
            sql.execute("CREATE TABLE records (id uuid PRIMARY KEY DEFAULT uuidv7(), record bytea STORAGE PLAIN)");
        }
    }

    @Override
    public void accept(int pair) {
        PrivateKey prekey = PrivateKey.generate(Catalogue.ML_KEM_768);
        byte[] envelope = joined(agree(certified), agree(prekey));
        record(pair, envelope, 3);
        record(pair, prekey.publicKey().hash(), 2);
    }

    private static byte[] agree(PrivateKey key) {
        var encapsulation = key.publicKey().encapsulate();
        assertThat(key.decapsulate(encapsulation.ciphertext())).isEqualTo(encapsulation.secret());
        return encapsulation.ciphertext();
    }

    private void record(int pair, byte[] payload, int verifiers) {
        byte[] signature = identity.sign(payload);
        PublicKey signer = identity.publicKey();
        for (int verifier = 0; verifier < verifiers; verifier++) {
            assertThat(signer.verifies(payload, signature)).isTrue();
        }
        try (PreparedStatement insert =
                connections.get(pair).prepareStatement("INSERT INTO records (record) VALUES (?)")) {
            insert.setBytes(1, joined(payload, signature));
            insert.executeUpdate();
            insert.executeUpdate();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static byte[] joined(byte[] first, byte[] second) {
        return ByteBuffer.allocate(first.length + second.length)
                .put(first)
                .put(second)
                .array();
    }

    @Override
    public void close() throws SQLException {
        for (Connection connection : connections) {
            connection.close();
        }
    }
}

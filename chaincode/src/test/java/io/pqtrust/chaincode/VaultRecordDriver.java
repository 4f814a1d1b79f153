package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.confidential.v1.VaultAction;
import io.pqtrust.api.confidential.v1.VaultChange;
import io.pqtrust.api.confidential.v1.VaultEpoch;
import io.pqtrust.api.confidential.v1.VaultListing;
import io.pqtrust.api.confidential.v1.VaultMaterial;
import io.pqtrust.api.confidential.v1.VaultQuery;
import io.pqtrust.api.confidential.v1.VaultReading;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.vault.NestedCipher;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.vault.VaultMaterials;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A vault record as its owner drives it, step by step and with no safeguards. */
final class VaultRecordDriver {
    static final ByteString CONTENT = ByteString.copyFromUtf8("the balance sheet");
    private static final ByteString OWNER_KEY = ByteString.copyFrom(new byte[VaultMaterials.OWNER_KEY_BYTES]);

    final NestedCipher cipher;
    private final Channel channel;
    private final TestUser owner;
    private final Map<Long, Secret> keys = new HashMap<>();

    VaultRecordDriver(Channel channel, TestUser owner, TestUser... readers) {
        this.channel = channel;
        this.owner = owner;
        this.cipher = new NestedCipher(
                channel.name(),
                VaultId.random(owner.identity().certificate().userId().orElseThrow()));
        store(VaultAction.VAULT_ACTION_PUT, 0, readers);
    }

    VaultRecord state() {
        return Records.parse(
                VaultRecord.parser(), channel.query(PqVault.NAME, PqVault.DESCRIBE, cipher.id()), "record");
    }

    void store(VaultAction action, long number, TestUser... readers) {
        NestedCipher.Core core = cipher.encrypt(number, CONTENT);
        change(
                owner,
                action,
                epoch(number, readers).setCoreHash(core.hash()),
                material().setCiphertext(core.ciphertextUnder(key(number))));
    }

    ByteString token() {
        long number = state().getCurrent().getNumber();
        return cipher.token(number, read(owner, false).getMaterial().getCiphertext(), key(number), key(number + 1));
    }

    void rotate(TestUser by, ByteString token, TestUser... readers) {
        VaultEpoch current = state().getCurrent();
        change(
                by,
                VaultAction.VAULT_ACTION_ROTATE,
                epoch(current.getNumber() + 1, readers)
                        .setLayers(current.getLayers() + 1)
                        .setCoreHash(current.getCoreHash()),
                material().setToken(token));
    }

    boolean remove(TestUser by, VaultAction action, long number) {
        return change(by, action, epoch(number), VaultMaterial.newBuilder());
    }

    Signed sign(TestUser by, VaultAction action, VaultEpoch.Builder epoch, VaultMaterial material) {
        return channel.sign(
                Purpose.VAULT_CHANGE,
                VaultChange.newBuilder()
                        .setCall(channel.callBy(by))
                        .setId(cipher.id().toString())
                        .setAction(action)
                        .setEpoch(epoch)
                        .setMaterialHash(VaultMaterials.hash(material)),
                by);
    }

    VaultReading read(TestUser by, boolean previous) {
        VaultQuery.Builder query =
                VaultQuery.newBuilder().setId(cipher.id().toString()).setPrevious(previous);
        return Records.parse(VaultReading.parser(), query(channel, PqVault.READ, by, query), "reading");
    }

    ByteString open(TestUser by, boolean previous) {
        VaultReading reading = read(by, previous);
        VaultEpoch epoch = previous
                ? reading.getRecord().getPrevious()
                : reading.getRecord().getCurrent();
        return cipher.decrypt(
                epoch.getNumber(), reading.getMaterial().getCiphertext(), key(epoch.getNumber()), epoch.getCoreHash());
    }

    static VaultListing list(Channel channel, TestUser by, String cursor) {
        return Records.parse(
                VaultListing.parser(),
                query(channel, PqVault.LIST, by, VaultQuery.newBuilder().setCursor(cursor)),
                "list");
    }

    static ByteString query(Channel channel, String function, TestUser by, VaultQuery.Builder query) {
        Signed signed = channel.sign(Purpose.VAULT_QUERY, query.setCall(channel.callBy(by)), by);
        return channel.evaluator().evaluate(PqVault.NAME, function, List.of(signed.toByteString()));
    }

    private boolean change(TestUser by, VaultAction action, VaultEpoch.Builder epoch, VaultMaterial.Builder material) {
        return channel.request(
                PqVault.NAME, PqVault.CHANGE, sign(by, action, epoch, material.build()), material.build());
    }

    private Secret key(long epoch) {
        return keys.computeIfAbsent(epoch, absent -> Secret.random());
    }

    private static VaultMaterial.Builder material() {
        return VaultMaterial.newBuilder().setOwnerKey(OWNER_KEY);
    }

    private static VaultEpoch.Builder epoch(long number, TestUser... readers) {
        VaultEpoch.Builder epoch = VaultEpoch.newBuilder().setNumber(number);
        for (TestUser reader : readers) {
            epoch.setEnvelopeId(EnvelopeId.random().toString())
                    .addReadersBuilder()
                    .setUserId(reader.identity()
                            .certificate()
                            .userId()
                            .orElseThrow()
                            .toString())
                    .setIdentity(reader.identity().ref().toId());
        }
        return epoch;
    }
}

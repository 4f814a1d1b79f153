package io.pqtrust.adapter.reading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.pqtrust.adapter.ledger.CopyJobs;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerSettings;
import io.pqtrust.adapter.local.LocalDatabase;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.confidential.v1.AttestationClaim;
import io.pqtrust.api.confidential.v1.AttestationInput;
import io.pqtrust.api.confidential.v1.Call;
import io.pqtrust.api.confidential.v1.SignatureForm;
import io.pqtrust.api.confidential.v1.VaultAction;
import io.pqtrust.api.confidential.v1.VaultChange;
import io.pqtrust.api.confidential.v1.VaultEpoch;
import io.pqtrust.api.confidential.v1.VaultMaterial;
import io.pqtrust.api.contract.v1.Batch;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.PqAttest;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.chaincode.PqVault;
import io.pqtrust.crypto.Secret;
import io.pqtrust.kit.StartupException;
import io.pqtrust.kit.database.DatabaseGauges;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.attest.AttestationId;
import io.pqtrust.pki.attest.DocumentDigest;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.vault.NestedCipher;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.vault.VaultMaterials;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

class MoveTest {
    private final TestConsortium consortium = new TestConsortium();
    private final TestUser owner = consortium.user("Owner");
    private final VaultId id =
            VaultId.random(owner.identity().certificate().userId().orElseThrow());

    @Test
    void a_move_waits_until_the_vault_is_empty() {
        try (var database = new LocalDatabase()) {
            Ledger ledger = founded(database);
            change(ledger, VaultAction.VAULT_ACTION_PUT);

            assertThatThrownBy(() -> open(database, LedgerSettings.Kind.FABRIC))
                    .isInstanceOf(StartupException.class)
                    .hasMessageContaining(id.toString());
            assertThat(open(database, LedgerSettings.Kind.LOCAL).isLocal()).isTrue();

            change(ledger, VaultAction.VAULT_ACTION_DELETE);
            assertThat(open(database, LedgerSettings.Kind.FABRIC).isLocal()).isFalse();
        }
    }

    @Test
    void a_move_leaves_an_attestation_behind_only_if_told_to() {
        try (var database = new LocalDatabase()) {
            attest(founded(database));

            assertThatThrownBy(() -> open(database, LedgerSettings.Kind.FABRIC))
                    .isInstanceOf(StartupException.class)
                    .hasMessageContaining("attestations");
            assertThat(open(database, LedgerSettings.Kind.LOCAL).isLocal()).isTrue();

            assertThat(open(database, LedgerSettings.Kind.FABRIC, true).isLocal())
                    .isFalse();
            assertThat(open(database, LedgerSettings.Kind.FABRIC).isLocal())
                    .as("a restart")
                    .isFalse();
        }
    }

    private Ledger founded(LocalDatabase database) {
        open(database, LedgerSettings.Kind.LOCAL);
        Ledger ledger = database.ledger("pqtrust", TestConsortium.ORG1);
        Batch founding = Batch.newBuilder()
                .addAllRecords(consortium.founding())
                .addAllRecords(owner.records())
                .build();
        ledger.endorse(PqCa.NAME, Contract.SUBMIT, List.of(founding.toByteString()))
                .submit();
        return ledger;
    }

    private Call call() {
        return Call.newBuilder()
                .setChannel("pqtrust")
                .setSigner(owner.identity().ref().toId())
                .setTime(Timestamps.of(consortium.now()))
                .build();
    }

    private void attest(Ledger ledger) {
        AttestationId attestation = AttestationId.random();
        var digest = new DocumentDigest(ByteString.copyFrom(new byte[32]));
        AttestationClaim claim = AttestationClaim.newBuilder()
                .setCall(call())
                .setLocator(attestation.locator())
                .setDocumentCommitment(attestation.commitTo(digest))
                .setForm(SignatureForm.SIGNATURE_FORM_OWN)
                .build();
        AttestationInput input = AttestationInput.newBuilder()
                .setId(attestation.toString())
                .setDigest(digest.bytes())
                .build();
        Signed signed = Purpose.ATTESTATION.sign(consortium.id(), claim, owner.identityKey());
        ledger.endorse(
                        PqAttest.NAME,
                        PqAttest.ATTEST,
                        List.of(signed.toByteString()),
                        Map.of(Contract.INPUT, input.toByteString()))
                .submit();
    }

    private static LedgerIndex open(LocalDatabase database, LedgerSettings.Kind kind) {
        return open(database, kind, false);
    }

    private static LedgerIndex open(LocalDatabase database, LedgerSettings.Kind kind, boolean dropsAttestations) {
        var settings = new LedgerSettings(kind, TestConsortium.ORG1, true, dropsAttestations);
        JdbcClient jdbc = database.jdbc();
        return new LedgerIndex(
                jdbc,
                settings,
                new Channels("pqtrust"),
                new LocalLedgerMove(settings, new CopyJobs(jdbc), new ReplayStore(jdbc), jdbc, database.transactions()),
                new SimpleMeterRegistry(),
                new DatabaseGauges());
    }

    private void change(Ledger ledger, VaultAction action) {
        NestedCipher.Core core = new NestedCipher("pqtrust", id).encrypt(0, ByteString.EMPTY);
        VaultMaterial material = VaultMaterial.newBuilder()
                .setCiphertext(core.ciphertextUnder(Secret.random()))
                .setOwnerKey(ByteString.copyFrom(new byte[VaultMaterials.OWNER_KEY_BYTES]))
                .build();
        VaultChange change = VaultChange.newBuilder()
                .setCall(call())
                .setId(id.toString())
                .setAction(action)
                .setEpoch(VaultEpoch.newBuilder().setCoreHash(core.hash()))
                .setMaterialHash(VaultMaterials.hash(material))
                .build();
        Signed signed = Purpose.VAULT_CHANGE.sign(consortium.id(), change, owner.identityKey());
        ledger.endorse(
                        PqVault.NAME,
                        PqVault.CHANGE,
                        List.of(signed.toByteString()),
                        Map.of(Contract.INPUT, material.toByteString()))
                .submit();
    }
}

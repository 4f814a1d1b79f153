package io.pqtrust.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.api.ca.v1.GetReceiptRequest;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Receipt;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.Receipts;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.UnlockedWallet;
import io.pqtrust.client.Wallet;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.receipt.VerifiedReceipt;
import io.pqtrust.pki.x509.Serial;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@StackTest
@Tag("ledger")
class ReceiptsIT {
    private final Stack stack;

    ReceiptsIT(Stack stack) {
        this.stack = stack;
    }

    @Test
    void a_private_user_is_anchored_without_a_name_and_has_a_receipt(@TempDir Path dir) {
        String name = stack.name("private");
        String serial = stack.cli()
                .json(0, "enroll", name, "--subject", "CN=" + name + ",O=Bank A", "--profile", "private")
                .at("/identity/serial")
                .stringValue();
        Path file = dir.resolve("receipt.pem");
        stack.cli().json(0, "receipt", "get", serial, "-o", file);

        JsonNode offline = new Cli(Map.of("PQTRUST_HOME", dir.toString()))
                .json(0, "receipt", "verify", file, "--trust", stack.setting("PQTRUST_TRUST"));
        Anchor anchor = stack.client().certificates().get(Serial.parse(serial)).getAnchor();
        assertThat(offline.get("record").stringValue()).isEqualTo("digest");
        assertThat(offline.get("txId").stringValue()).isEqualTo(anchor.getTxId());
        assertThat(stack.cli()
                        .json(0, "receipt", "verify", file, "--online")
                        .get("online")
                        .booleanValue())
                .isTrue();

        assertThatThrownBy(() -> stack.client().ledger().certificate(Serial.parse(serial)))
                .hasMessageContaining("not on the ledger");
        Receipts receipts = stack.client().receipts();
        Receipt receipt = receipts.verify(
                        receipts.get(Serial.parse(serial)).getPem().getBytes(UTF_8))
                .content();
        assertThat(new String(receipt.getRecord().toByteArray(), UTF_8)).doesNotContain(name);
    }

    @Test
    void every_kind_of_record_has_a_receipt_that_the_ledger_confirms_at_that_place_alone() {
        PqTrust client = stack.client(Protocol.GRPC);
        Wallet delegated = client.enroll(
                        stack.name("delegated"),
                        EnrollmentOptions.of("CN=" + stack.name("Dora") + ",O=Bank A")
                                .withProfile("delegated"))
                .wallet();
        UnlockedWallet user = stack.enroll("receipt");
        stack.revoke(user);
        Receipts receipts = client.receipts();

        for (Serial serial : List.of(
                Stack.serial(user),
                delegated.kem().serial(),
                client.certificates().issuerCertificate("root").serial(),
                client.certificates().issuerCertificate("default").serial())) {
            VerifiedReceipt receipt =
                    receipts.verify(receipts.get(serial).getPem().getBytes(UTF_8));
            assertThat(receipt.serial()).isEqualTo(serial.toString());
            receipts.confirm(receipt);
        }
        VerifiedReceipt revocation = receipts.verify(receipts.get(GetReceiptRequest.newBuilder()
                        .setSerial(Stack.serial(user).toString())
                        .setRevocation(true)
                        .build())
                .getPem()
                .getBytes(UTF_8));
        assertThat(revocation.status().orElseThrow().getState()).isEqualTo(State.STATE_REVOKED);
        receipts.confirm(revocation);

        Serial child = delegated.kem().serial();
        client.certificates().revoke(child, RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
        client.certificates().awaitRevocationAnchored(child);
        String pem = receipts.get(GetReceiptRequest.newBuilder()
                        .setSerial(child.toString())
                        .setRevocation(true)
                        .build())
                .getPem();
        assertThat(receipts.verify(pem.getBytes(UTF_8)).issuer())
                .isEqualTo(delegated.identity().certificate().subject());

        Receipt honest = revocation.content();
        for (Receipt.Builder lie : List.of(
                honest.toBuilder().setBlock(1),
                honest.toBuilder().setBlock(-1),
                honest.toBuilder().setTxId("00"))) {
            assertThatThrownBy(() -> receipts.confirm(new VerifiedReceipt(lie.build(), revocation.chain())))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("block");
        }
    }

    @Test
    void an_envelope_and_a_trust_list_have_receipts_too(@TempDir Path dir) {
        UnlockedWallet alice = stack.enroll("alice");
        EnvelopeId id =
                stack.session(alice).send(Stack.serial(stack.enroll("bob"))).id();
        stack.awaitSettled();
        Path file = dir.resolve("receipt.pem");
        Receipts receipts = stack.client().receipts();

        stack.cli().json(0, "receipt", "get", "--envelope", id, "-o", file);
        JsonNode verified = stack.cli().json(0, "receipt", "verify", file, "--online");
        VerifiedReceipt list = receipts.verify(
                receipts.get(stack.client().governance().history().getFirst().toRecord(), "")
                        .getPem()
                        .getBytes(UTF_8));

        assertThat(Stream.of("record", "id", "serial")
                        .map(name -> verified.get(name).stringValue()))
                .containsExactly("envelope", id.toString(), Stack.serial(alice).toString());
        assertThat(list.kind()).isEqualTo("trust-list");
        receipts.confirm(list);
        var unsigned = LedgerRecord.newBuilder()
                .setEnvelope(stack.client().ledger().envelope(id).toBuilder().clearSignature())
                .build();
        assertThatThrownBy(() -> receipts.get(unsigned, "")).hasMessageContaining("does not verify");
    }
}

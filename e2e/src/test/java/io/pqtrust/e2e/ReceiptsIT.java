package io.pqtrust.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.access.v1.ListAuditEntriesRequest;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.ca.v1.GetReceiptRequest;
import io.pqtrust.api.ca.v1.GetReceiptResponse;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.RollOverIssuerRequest;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Receipt;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Service;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.audit.AuditListener;
import io.pqtrust.client.audit.AuditReport;
import io.pqtrust.client.ca.Receipts;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.receipt.VerifiedReceipt;
import io.pqtrust.pki.x509.Serial;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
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
                client.issuers().certificate("root").serial(),
                client.issuers().certificate("default").serial())) {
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

    @Test
    void an_audit_head_and_a_heartbeat_have_receipts_by_name_and_by_their_record(@TempDir Path dir) {
        PqTrust client = stack.client(Protocol.GRPC);
        Receipts receipts = client.receipts();
        Path file = dir.resolve("receipt.pem");
        Signed head = Timeouts.await("a head on the ledger")
                .until(() -> client.ledger().auditHeads(), heads -> heads.getHeadsCount() > 0)
                .getHeads(0);
        LedgerRecord record = LedgerRecord.newBuilder().setAuditHead(head).build();
        receipts.confirm(whenAnchored(() -> receipts.get(record, "")));

        stack.cli().json(0, "receipt", "get", "--audit-head", "-o", file);
        JsonNode verified = stack.cli().json(0, "receipt", "verify", file, "--online");
        VerifiedReceipt heartbeat = whenAnchored(() -> receipts.heartbeat("root", ""));

        assertThat(verified.get("record").stringValue()).isEqualTo("audit-head");
        assertThat(client.auditLog(Service.CA)
                        .entries(ListAuditEntriesRequest.newBuilder()
                                .setAfter(verified.at("/stated/entries").longValue() - 1)
                                .build())
                        .iterator()
                        .next()
                        .getHash())
                .isEqualTo(verified.at("/stated/hash").stringValue());
        assertThat(heartbeat.kind()).isEqualTo("heartbeat");
        assertThat(heartbeat.chain()).containsExactly(client.issuers().certificate("root"));
        receipts.confirm(heartbeat);
        assertThatThrownBy(() -> receipts.get(
                        record.toBuilder()
                                .setAuditHead(head.toBuilder().clearSignature())
                                .build(),
                        ""))
                .hasMessageContaining("does not verify");
        assertThatThrownBy(() -> receipts.auditHead("absent")).hasMessageContaining("not to absent");
    }

    @Test
    @Tag("slow")
    void an_issuers_old_key_answers_for_what_it_signed_after_a_rollover_and_after_retirement() {
        PqTrust client = stack.client();
        String issuer = stack.name("issuer");
        client.issuers().create(CreateIssuerRequest.newBuilder().setName(issuer).build());
        // The first key has had no need of a receipt key when it is replaced, and the second has.
        List<Serial> serials = new ArrayList<>(List.of(issue(issuer, "identity")));
        for (String profile : List.of("private", "identity")) {
            client.issuers()
                    .rollOver(RollOverIssuerRequest.newBuilder().setName(issuer).build());
            serials.add(issue(issuer, profile));
        }
        assertThat(serials.stream()
                        .map(serial -> confirmed(serial, false).chain().get(1)))
                .doesNotHaveDuplicates();
        serials.add(issue(issuer, "private"));

        client.issuers().retire(issuer);

        for (Serial serial : serials) {
            client.certificates().revoke(serial, RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
        }
        for (Serial serial : serials) {
            assertThat(confirmed(serial, true).chain().getFirst())
                    .isEqualTo(confirmed(serial, false).chain().get(1));
        }
        client.receipts().confirm(whenAnchored(() -> client.receipts().heartbeat(issuer, "")));
    }

    @Test
    @Tag("slow")
    void a_root_that_waits_for_the_trust_list_holds_up_no_other_digest_and_fails_no_audit() {
        PqTrust client = stack.client();
        String root = stack.name("root");
        client.issuers()
                .create(CreateIssuerRequest.newBuilder()
                        .setName(root)
                        .setRoot(true)
                        .build());
        Serial waiting = issue(root, "private");
        try {
            assertThat(confirmed(issue("default", "private"), false).isDigest()).isTrue();
            assertThatThrownBy(() -> client.receipts().get(waiting)).hasMessageContaining("not anchored yet");
            AuditReport report = client.auditor().run(AuditListener.NONE);
            assertThat(report.discrepancies()).isEmpty();
            assertThat(report.unlistedRoots()).singleElement().satisfies(unlisted -> {
                assertThat(unlisted.root()).contains(root);
                assertThat(unlisted.addedBy()).isEqualTo("bootstrap");
            });
        } finally {
            new TrustListEditor(stack).admit(client.issuers().certificate(root));
        }
        client.certificates().awaitAnchored(waiting);
    }

    private Serial issue(String issuer, String profile) {
        return Serial.parse(stack.client()
                .certificates()
                .issue(IssueCertificateRequest.newBuilder()
                        .setCsr(ByteString.copyFrom(stack.request("receipt").der()))
                        .setIssuer(issuer)
                        .setProfile(profile)
                        .build())
                .getSerial());
    }

    private VerifiedReceipt confirmed(Serial serial, boolean revocation) {
        Receipts receipts = stack.client().receipts();
        VerifiedReceipt receipt = whenAnchored(() -> receipts.get(GetReceiptRequest.newBuilder()
                .setSerial(serial.toString())
                .setRevocation(revocation)
                .build()));
        receipts.confirm(receipt);
        return receipt;
    }

    private VerifiedReceipt whenAnchored(Callable<GetReceiptResponse> ask) {
        String pem = Timeouts.await("a receipt")
                .ignoreExceptionsMatching(failure ->
                        failure instanceof RefusedException refusal && refusal.is(ProblemCode.MISSING_DEPENDENCY))
                .until(ask, Objects::nonNull)
                .getPem();
        return stack.client().receipts().verify(pem.getBytes(UTF_8));
    }
}

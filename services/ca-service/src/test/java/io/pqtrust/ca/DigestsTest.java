package io.pqtrust.ca;

import static io.pqtrust.ca.TestCa.SERVICE;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.*;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.GetReceiptRequest;
import io.pqtrust.api.ca.v1.InventoryKind;
import io.pqtrust.api.ca.v1.InventoryRow;
import io.pqtrust.api.ca.v1.InventoryServiceGrpc;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.ListInventoryRequest;
import io.pqtrust.api.ca.v1.ListInventoryResponse;
import io.pqtrust.api.ca.v1.Profile;
import io.pqtrust.api.ca.v1.ProfileKind;
import io.pqtrust.api.ca.v1.ProfileServiceGrpc;
import io.pqtrust.api.ca.v1.ReceiptServiceGrpc;
import io.pqtrust.api.ca.v1.SetProfileRequest;
import io.pqtrust.api.ca.v1.StatusRow;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.kit.TestService;
import io.pqtrust.pki.x509.KeyPurpose;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DigestsTest {
    @Test
    void two_replicas_cover_each_certificate_once_with_one_receipt_key() {
        String issuer = TestCa.newIssuer();
        List<TestService> replicas = TestCa.replicas();
        List<String> serials = IntStream.range(0, 16)
                .parallel()
                .mapToObj(number -> replicas.get(number % 2)
                        .call(
                                CertificateServiceGrpc.getIssueCertificateMethod(),
                                IssueCertificateRequest.newBuilder()
                                        .setCsr(TestCa.csr(TestCa.subject(), TestCa.key()))
                                        .setIssuer(issuer)
                                        .setProfile("private")
                                        .build())
                        .getSerial())
                .toList();
        awaitCovered(issuer);

        List<String> leaves = strings(
                "SELECT unnest(serials) FROM digest_batches WHERE record_id IN (SELECT record_id FROM certificates WHERE issuer = ?)",
                issuer);
        assertThat(leaves).containsAll(serials).doesNotHaveDuplicates().hasSize(serials.size() + 1);
        assertRefused(
                ProblemCode.MISSING_DEPENDENCY,
                "not anchored yet",
                () -> SERVICE.call(
                        ReceiptServiceGrpc.getGetReceiptMethod(),
                        GetReceiptRequest.newBuilder()
                                .setSerial(serials.getFirst())
                                .build()));
    }

    @Test
    void a_revoked_receipt_key_is_replaced() {
        String issuer = TestCa.newIssuer();
        TestCa.user(issuer, "private", TestCa.subject());
        awaitCovered(issuer);
        TestCa.revoke(receiptKeys(issuer).getFirst(), RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);

        TestCa.user(issuer, "private", TestCa.subject());
        awaitCovered(issuer);
        assertThat(receiptKeys(issuer)).hasSize(2);
    }

    @Test
    void no_profile_gives_the_receipt_keys_usage() {
        assertRefused(
                ProblemCode.INVALID_REQUEST,
                "no profile may give",
                () -> SERVICE.call(
                        ProfileServiceGrpc.getSetProfileMethod(),
                        SetProfileRequest.newBuilder()
                                .setName("notary")
                                .setProfile(Profile.newBuilder()
                                        .setKind(ProfileKind.PROFILE_KIND_PLAIN)
                                        .setValidity("1d")
                                        .addExtendedKeyUsages(KeyPurpose.RECEIPTS.oid()))
                                .build()));
    }

    @Test
    void the_inventory_gives_each_status_with_the_one_before_it() {
        String issuer = TestCa.newIssuer();
        TestCa.user(issuer, "private", TestCa.subject());
        awaitCovered(issuer);
        String serial = receiptKeys(issuer).getFirst();
        TestCa.revoke(serial, RevocationReason.REVOCATION_REASON_SUPERSEDED);
        TestCa.revoke(serial, RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);

        List<StatusRow> rows = inventory(InventoryKind.INVENTORY_KIND_STATUSES).stream()
                .map(InventoryRow::getStatus)
                .filter(row -> row.getSerial().equals(serial))
                .toList();

        assertThat(rows)
                .extracting(StatusRow::getPreviousPayload)
                .containsExactly(ByteString.EMPTY, rows.getFirst().getSigned().getPayload());
        assertThat(rows).allMatch(row -> row.getDelegationCount() == 0);
        assertThat(inventory(InventoryKind.INVENTORY_KIND_ISSUERS))
                .anyMatch(row ->
                        row.getCertificate().getSerial().equals(rows.getFirst().getAuthority()));
    }

    private static List<InventoryRow> inventory(InventoryKind kind) {
        List<InventoryRow> rows = new ArrayList<>();
        var request = ListInventoryRequest.newBuilder().setKind(kind);
        do {
            ListInventoryResponse page = SERVICE.call(InventoryServiceGrpc.getListInventoryMethod(), request.build());
            rows.addAll(page.getRowsList());
            request.setCursor(page.getNextCursor());
        } while (!request.getCursor().isEmpty());
        return rows;
    }

    private static void awaitCovered(String issuer) {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> strings("SELECT serial FROM certificates WHERE record_id IS NULL AND issuer = ?", issuer)
                        .isEmpty());
    }

    private static List<String> receiptKeys(String issuer) {
        return strings("SELECT serial FROM receipt_keys JOIN certificates USING (serial) WHERE issuer = ?", issuer);
    }

    private static List<String> strings(String query, String issuer) {
        return SERVICE.jdbc().sql(query).param(issuer).query(String.class).list();
    }
}

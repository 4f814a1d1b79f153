package io.pqtrust.ca;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ca.v1.CodeServiceGrpc;
import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.ca.v1.CreateCustodyRequest;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.ca.v1.CustodyServiceGrpc;
import io.pqtrust.api.ca.v1.IssuerServiceGrpc;
import io.pqtrust.ca.digest.ReceiptKeys;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.sealing.Rotation;
import org.junit.jupiter.api.Test;

class RotationTest {
    @Test
    void a_rotation_seals_every_kind_of_secret_again_and_the_ca_signs_on() {
        String old = Rotation.newKey();
        try (TestService ca = new TestService(CaService.class)
                .with("pqtrust.consortium", "test")
                .with(Rotation.MASTER, old)
                .start()) {
            ca.call(
                    IssuerServiceGrpc.getCreateIssuerMethod(),
                    CreateIssuerRequest.newBuilder()
                            .setName("waiting")
                            .setExternal(true)
                            .build());
            ca.call(
                    CodeServiceGrpc.getCreateCodeMethod(),
                    CreateCodeRequest.newBuilder().setSubject("O=test,CN=Carol").build());
            ca.bean(ReceiptKeys.class)
                    .of(ca.bean(Issuers.class).active("default", CallContext.internal()), CallContext.internal());
            keep(ca, "Alice");

            assertThat(Rotation.assertSealsAllAgain(ca, old))
                    .contains(
                            "issuer_keys handle",
                            "issuers waiting_handle",
                            "receipt_keys handle",
                            "codes sealed",
                            "custody sealed");

            ca.close();
            keep(ca.start(), "Bob");
        }
    }

    private static void keep(TestService ca, String name) {
        ca.call(
                CustodyServiceGrpc.getCreateCustodyMethod(),
                CreateCustodyRequest.newBuilder()
                        .setSubject("O=test,CN=" + name)
                        .setPassword("correct horse")
                        .build());
    }
}

package io.pqtrust.adapter;

import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.confidential.v1.AttestationServiceGrpc;
import io.pqtrust.api.confidential.v1.CreateProofRequest;
import io.pqtrust.api.confidential.v1.GetAttestationRequest;
import io.pqtrust.api.confidential.v1.ProofServiceGrpc;
import io.pqtrust.api.confidential.v1.ReadVaultRequest;
import io.pqtrust.api.confidential.v1.VaultServiceGrpc;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.kit.TestService;
import io.pqtrust.pki.TestConsortium;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The confidential routes take no token, so whoever proves nothing there has a share of the contracts' time. */
@Tag("slow")
class AnonymousQuotaTest {
    @Test
    void a_contract_runs_for_a_stranger_only_within_the_addresss_share() {
        Signed forged = Signed.newBuilder().setVersion(1).build();
        try (TestService service = new TestService(LedgerAdapter.class)
                .with("pqtrust.ledger.organisation", TestConsortium.ORG1)
                .with("pqtrust.limit.address-work", "1ns")
                .start()) {
            List<Runnable> calls = List.of(
                    () -> service.call(
                            VaultServiceGrpc.getReadVaultMethod(),
                            ReadVaultRequest.newBuilder().setQuery(forged).build(),
                            null),
                    () -> service.call(
                            ProofServiceGrpc.getCreateProofMethod(),
                            CreateProofRequest.newBuilder()
                                    .setPresentation(forged)
                                    .build(),
                            null),
                    () -> service.call(
                            AttestationServiceGrpc.getGetAttestationMethod(),
                            GetAttestationRequest.newBuilder()
                                    .setId("0".repeat(64))
                                    .build(),
                            null));

            for (Runnable call : calls) {
                assertThat(catchThrowableOfType(ProblemException.class, call::run)
                                .problemCode()
                                .httpStatus())
                        .isBetween(400, 422);
                assertRefused(ProblemCode.RATE_LIMITED, "PQTRUST_LIMIT_ADDRESS_WORK", call::run);
                service.clock().advance(Duration.ofMinutes(1));
            }
        }
    }
}

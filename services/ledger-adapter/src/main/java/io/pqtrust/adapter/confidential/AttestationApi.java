package io.pqtrust.adapter.confidential;

import com.google.protobuf.ByteString;
import io.grpc.ServiceDescriptor;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.api.confidential.v1.Attestation;
import io.pqtrust.api.confidential.v1.AttestationClaim;
import io.pqtrust.api.confidential.v1.AttestationServiceGrpc;
import io.pqtrust.api.confidential.v1.CreateAttestationRequest;
import io.pqtrust.api.confidential.v1.FindAttestationsRequest;
import io.pqtrust.api.confidential.v1.FindAttestationsResponse;
import io.pqtrust.api.confidential.v1.GetAttestationRequest;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.PqAttest;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.attest.AttestationId;
import io.pqtrust.pki.attest.DocumentDigest;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

@Component
final class AttestationApi implements Api {
    private final Ledgers ledgers;
    private final SynchronousSubmitter transactions;

    AttestationApi(Ledgers ledgers, SynchronousSubmitter transactions) {
        this.ledgers = ledgers;
        this.transactions = transactions;
    }

    @Override
    public ServiceDescriptor service() {
        return AttestationServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(AttestationServiceGrpc.getCreateAttestationMethod(), (request, call) -> create(request, call)),
                Rpc.of(AttestationServiceGrpc.getGetAttestationMethod(), (request, call) -> get(request, call)),
                Rpc.of(AttestationServiceGrpc.getFindAttestationsMethod(), (request, call) -> find(request, call)));
    }

    private Attestation create(CreateAttestationRequest request, CallContext call) {
        String channel = Purpose.ATTESTATION
                .peek(request.getClaim(), AttestationClaim.parser())
                .getCall()
                .getChannel();
        var id = new AttestationId(request.getInput().getId());
        transactions.commit(
                channel,
                PqAttest.NAME,
                PqAttest.ATTEST,
                request.getClaim(),
                _ -> Map.of(Contract.INPUT, request.getInput().toByteString()),
                call);
        return SynchronousSubmitter.readBack(() -> get(channel, id, call));
    }

    private Attestation get(GetAttestationRequest request, CallContext call) {
        return request.getId().matches("[0-9a-f]{64}")
                ? at(request.getChannel(), request.getId(), call)
                : get(request.getChannel(), AttestationId.parse(request.getId()), call);
    }

    private Attestation get(String channel, AttestationId id, CallContext call) {
        return at(channel, Records.hex(id.locator()), call).toBuilder()
                .setId(id.toString())
                .build();
    }

    private Attestation at(String channel, String locator, CallContext call) {
        return ledgers.ask(
                channel, PqAttest.NAME, PqAttest.QUERY, ByteString.copyFromUtf8(locator), Attestation.parser(), call);
    }

    private FindAttestationsResponse find(FindAttestationsRequest request, CallContext call) {
        return ledgers.ask(
                request.getChannel(),
                PqAttest.NAME,
                PqAttest.FIND,
                ByteString.copyFromUtf8(DocumentDigest.parse(request.getDigest()) + "/" + request.getCursor()),
                FindAttestationsResponse.parser(),
                call);
    }
}

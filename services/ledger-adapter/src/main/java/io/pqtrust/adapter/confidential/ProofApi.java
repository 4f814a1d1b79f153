package io.pqtrust.adapter.confidential;

import com.google.protobuf.ByteString;
import io.grpc.ServiceDescriptor;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.api.confidential.v1.Presentation;
import io.pqtrust.api.confidential.v1.Proof;
import io.pqtrust.api.confidential.v1.ProofServiceGrpc;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.chaincode.PqProof;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.proof.Challenge;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

@Component
final class ProofApi implements Api {
    private final Ledgers ledgers;
    private final SynchronousSubmitter transactions;

    ProofApi(Ledgers ledgers, SynchronousSubmitter transactions) {
        this.ledgers = ledgers;
        this.transactions = transactions;
    }

    @Override
    public ServiceDescriptor service() {
        return ProofServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(
                        ProofServiceGrpc.getCreateProofMethod(),
                        (request, call) -> create(request.getPresentation(), call)),
                Rpc.of(
                        ProofServiceGrpc.getGetProofMethod(),
                        (request, call) -> get(
                                request.getChannel(), new Challenge(request.getVerifier(), request.getNonce()), call)));
    }

    private Proof create(Signed signed, CallContext call) {
        Presentation presentation = Purpose.PRESENTATION.peek(signed, Presentation.parser());
        String channel = presentation.getCall().getChannel();
        transactions.commit(channel, PqProof.NAME, PqProof.PROVE, signed, _ -> Map.of(), call);
        return SynchronousSubmitter.readBack(() -> get(channel, Challenge.answeredBy(presentation), call));
    }

    private Proof get(String channel, Challenge challenge, CallContext call) {
        return ledgers.ask(
                channel,
                PqProof.NAME,
                PqProof.QUERY,
                ByteString.copyFromUtf8(Records.hex(challenge.locator())),
                Proof.parser(),
                call);
    }
}

package io.pqtrust.adapter.query;

import com.google.protobuf.ByteString;
import io.grpc.ServiceDescriptor;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.adapter.ledger.LedgerSettings;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ledger.v1.AuditHeadServiceGrpc;
import io.pqtrust.api.record.v1.AuditHeads;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.record.Records;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class AuditHeadApi implements Api {
    private final Ledgers ledgers;
    private final LedgerSettings settings;

    AuditHeadApi(Ledgers ledgers, LedgerSettings settings) {
        this.ledgers = ledgers;
        this.settings = settings;
    }

    @Override
    public ServiceDescriptor service() {
        return AuditHeadServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(AuditHeadServiceGrpc.getGetAuditHeadsMethod(), (request, call) -> heads(request.getChannel())));
    }

    private AuditHeads heads(String channel) {
        try {
            ByteString answer = ledgers.named(channel)
                    .evaluate(
                            PqCa.NAME,
                            PqCa.QUERY_AUDIT_HEADS,
                            List.of(ByteString.copyFromUtf8(settings.organisation())));
            return Records.stored(AuditHeads.parser(), answer.toByteArray());
        } catch (LedgerException e) {
            throw new ProblemException(ProblemCode.UNAVAILABLE, "the ledger cannot be reached: " + e.getMessage(), e);
        }
    }
}

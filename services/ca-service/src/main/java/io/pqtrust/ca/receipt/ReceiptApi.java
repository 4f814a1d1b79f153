package io.pqtrust.ca.receipt;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ca.v1.*;
import io.pqtrust.api.ca.v1.GetReceiptRequest;
import io.pqtrust.api.ca.v1.GetReceiptResponse;
import io.pqtrust.api.ca.v1.ReceiptServiceGrpc;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class ReceiptApi implements Api {
    private final CertificateStore store;
    private final CertificateReceipts receipts;
    private final RecordReceipts records;

    ReceiptApi(CertificateStore store, CertificateReceipts receipts, RecordReceipts records) {
        this.store = store;
        this.receipts = receipts;
        this.records = records;
    }

    @Override
    public ServiceDescriptor service() {
        return ReceiptServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(ReceiptServiceGrpc.getGetReceiptMethod(), this::get),
                Rpc.of(
                        ReceiptServiceGrpc.getGetAuditHeadReceiptMethod(),
                        (request, call) -> records.forAuditHead(
                                request.getChannel(), call.caller().scope(), call)),
                Rpc.of(
                        ReceiptServiceGrpc.getGetHeartbeatReceiptMethod(),
                        (request, call) -> records.forHeartbeat(
                                IssuerKey.orDefault(request.getIssuer()),
                                request.getChannel(),
                                call.caller().scope(),
                                call)),
                Rpc.of(
                        ReceiptServiceGrpc.getGetRecordReceiptMethod(),
                        (request, call) -> records.forRecord(
                                request.getRecord(),
                                request.getChannel(),
                                call.caller().scope(),
                                call)));
    }

    private GetReceiptResponse get(GetReceiptRequest request, CallContext call) {
        StoredCertificate stored = store.get(Serial.parse(request.getSerial()), call)
                .requireWithin(call.caller().scope());
        return request.getRevocation()
                ? receipts.forStatus(stored, request.getChannel(), call)
                : receipts.forCertificate(stored, request.getChannel(), call);
    }
}

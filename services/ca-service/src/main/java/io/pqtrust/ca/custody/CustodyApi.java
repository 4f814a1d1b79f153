package io.pqtrust.ca.custody;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ca.v1.CustodyServiceGrpc;
import io.pqtrust.api.ca.v1.EndCustodyRequest;
import io.pqtrust.api.ca.v1.EndCustodyResponse;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class CustodyApi implements Api {
    private final Custodian custodian;

    CustodyApi(Custodian custodian) {
        this.custodian = custodian;
    }

    @Override
    public ServiceDescriptor service() {
        return CustodyServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(
                        CustodyServiceGrpc.getCreateCustodyMethod(),
                        (request, call) -> custodian.create(request, call.caller())),
                Rpc.of(
                        CustodyServiceGrpc.getRecoverCustodyMethod(),
                        (request, call) -> custodian.recover(Serial.parse(request.getSerial()), request.getPassword())),
                Rpc.of(CustodyServiceGrpc.getEndCustodyMethod(), this::end));
    }

    private EndCustodyResponse end(EndCustodyRequest request, CallContext call) {
        custodian.end(Serial.parse(request.getSerial()), call.caller());
        return EndCustodyResponse.getDefaultInstance();
    }
}

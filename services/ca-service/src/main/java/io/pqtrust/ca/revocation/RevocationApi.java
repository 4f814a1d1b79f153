package io.pqtrust.ca.revocation;

import com.google.protobuf.ByteString;
import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ca.v1.Crl;
import io.pqtrust.api.ca.v1.OcspAnswer;
import io.pqtrust.api.ca.v1.RevocationServiceGrpc;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class RevocationApi implements Api {
    private final Issuers issuers;
    private final Crls crls;
    private final OcspResponder responder;

    RevocationApi(Issuers issuers, Crls crls, OcspResponder responder) {
        this.issuers = issuers;
        this.crls = crls;
        this.responder = responder;
    }

    @Override
    public ServiceDescriptor service() {
        return RevocationServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(
                        RevocationServiceGrpc.getGetCrlMethod(),
                        (request, call) -> crl(issuers.named(request.getName(), call), call)),
                Rpc.of(
                        RevocationServiceGrpc.getGetKeyCrlMethod(),
                        (request, call) ->
                                crl(issuers.generation(request.getName(), request.getGeneration(), call), call)),
                Rpc.of(
                        RevocationServiceGrpc.getPostOcspMethod(),
                        (request, call) -> answer(request.getRequest(), call)),
                Rpc.of(
                        RevocationServiceGrpc.getGetOcspMethod(),
                        (request, call) -> answer(request.getRequest(), call)));
    }

    private Crl crl(IssuerKey issuer, CallContext call) {
        return Crl.newBuilder().setCrl(crls.of(issuer, call)).build();
    }

    private OcspAnswer answer(ByteString request, CallContext call) {
        return OcspAnswer.newBuilder()
                .setResponse(ByteString.copyFrom(responder.answer(request.toByteArray(), call)))
                .build();
    }
}

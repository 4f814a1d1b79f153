package io.pqtrust.ca.code;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ca.v1.CodeServiceGrpc;
import io.pqtrust.api.ca.v1.ListCodesRequest;
import io.pqtrust.api.ca.v1.ListCodesResponse;
import io.pqtrust.ca.store.CertificateViews;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.file.PkiFile;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class CodeApi implements Api {
    private final Codes codes;
    private final TokenCodes tokenCodes;
    private final EnrollmentDryRun dryRuns;
    private final CertificateViews views;

    CodeApi(Codes codes, TokenCodes tokenCodes, EnrollmentDryRun dryRuns, CertificateViews views) {
        this.codes = codes;
        this.tokenCodes = tokenCodes;
        this.dryRuns = dryRuns;
        this.views = views;
    }

    @Override
    public ServiceDescriptor service() {
        return CodeServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(
                        CodeServiceGrpc.getCreateCodeMethod(),
                        (request, call) ->
                                tokenCodes.giveTo(call.caller(), () -> codes.create(request, call.caller()))),
                Rpc.of(
                        CodeServiceGrpc.getCheckEnrollmentMethod(),
                        (request, call) -> dryRuns.check(request, call.caller())),
                Rpc.of(CodeServiceGrpc.getListCodesMethod(), this::list),
                Rpc.of(
                        CodeServiceGrpc.getCancelCodeMethod(),
                        (request, call) ->
                                codes.cancel(request.getId(), call.caller().scope())),
                Rpc.of(CodeServiceGrpc.getLookUpCodeMethod(), (request, call) -> codes.lookUp(request.getCode())),
                Rpc.of(
                        CodeServiceGrpc.getRedeemCodeMethod(),
                        (request, call) -> views.describe(codes.redeem(
                                request.getCode(),
                                PkiFile.of(request.getCsr().toByteArray()).request()))));
    }

    private ListCodesResponse list(ListCodesRequest request, CallContext call) {
        Page page = Page.of(request.getLimit(), request.getCursor());
        List<Codes.Stored> fetched = codes.newestFirst(page);
        var response = ListCodesResponse.newBuilder();
        page.items(fetched).stream()
                .filter(code -> code.isWithin(call.caller().scope()))
                .forEach(code -> response.addCodes(code.view()));
        page.nextCursor(fetched, Codes.Stored::number).ifPresent(response::setNextCursor);
        return response.build();
    }
}

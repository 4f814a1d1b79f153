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
    private final CodeStore codes;
    private final EnrollmentDryRun dryRuns;
    private final CertificateViews views;
    private final CodeCreation creation;
    private final CodeRedemption redemption;

    CodeApi(
            CodeStore codes,
            EnrollmentDryRun dryRuns,
            CertificateViews views,
            CodeCreation creation,
            CodeRedemption redemption) {
        this.codes = codes;
        this.dryRuns = dryRuns;
        this.views = views;
        this.creation = creation;
        this.redemption = redemption;
    }

    @Override
    public ServiceDescriptor service() {
        return CodeServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(CodeServiceGrpc.getCreateCodeMethod(), creation::create),
                Rpc.of(CodeServiceGrpc.getCheckEnrollmentMethod(), dryRuns::check),
                Rpc.of(CodeServiceGrpc.getListCodesMethod(), this::list),
                Rpc.of(
                        CodeServiceGrpc.getCancelCodeMethod(),
                        (request, call) ->
                                codes.cancel(request.getId(), call.caller().scope(), call)),
                Rpc.of(CodeServiceGrpc.getLookUpCodeMethod(), (request, call) -> codes.lookUp(request.getCode())),
                views.storedWithoutChain(Rpc.inserting(
                        CodeServiceGrpc.getRedeemCodeMethod(),
                        (request, call) -> views.describeNew(
                                redemption.redeem(
                                        request.getCode(),
                                        PkiFile.of(request.getCsr().toByteArray())
                                                .request(),
                                        call),
                                call))));
    }

    private ListCodesResponse list(ListCodesRequest request, CallContext call) {
        Page page = Page.of(request.getLimit(), request.getCursor());
        List<CodeStore.Stored> fetched = codes.newestFirst(page);
        var response = ListCodesResponse.newBuilder();
        page.items(fetched).stream()
                .filter(code -> code.isWithin(call.caller().scope()))
                .forEach(code -> response.addCodes(code.view()));
        page.nextCursor(fetched, CodeStore.Stored::number).ifPresent(response::setNextCursor);
        return response.build();
    }
}

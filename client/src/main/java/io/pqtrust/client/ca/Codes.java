package io.pqtrust.client.ca;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.CancelCodeRequest;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CheckEnrollmentRequest;
import io.pqtrust.api.ca.v1.CheckEnrollmentResponse;
import io.pqtrust.api.ca.v1.CodeServiceGrpc;
import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.api.ca.v1.ListCodesRequest;
import io.pqtrust.api.ca.v1.ListCodesResponse;
import io.pqtrust.api.ca.v1.LookUpCodeRequest;
import io.pqtrust.api.ca.v1.RedeemCodeRequest;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.internal.Pages;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.pki.record.CodeText;
import io.pqtrust.pki.x509.CertificateRequest;

/** One-time enrolment codes. A registrar makes them; {@code lookUp} and {@code redeem} need only the code. */
public final class Codes {
    private final Connection ca;

    /** Only the SDK calls this. */
    public Codes(Connection ca) {
        this.ca = ca;
    }

    /** Only this answer shows the code. Whoever has it can be certified as its subject, once. */
    public EnrollmentCode create(CreateCodeRequest request) {
        Arguments.required(request, "request");
        return ca.callAsOperator(CodeServiceGrpc.getCreateCodeMethod(), request);
    }

    /** A dry run of {@link #create}: it refuses what that would, and stores nothing. */
    public CheckEnrollmentResponse check(CreateCodeRequest request) {
        Arguments.required(request, "request");
        return ca.callAsOperator(
                CodeServiceGrpc.getCheckEnrollmentMethod(),
                CheckEnrollmentRequest.newBuilder().setTerms(request).build());
    }

    /** Every code, newest first, without its secret. Pages are fetched as the iteration reaches them. */
    public Iterable<EnrollmentCode> list() {
        return Pages.of(
                cursor -> ca.callAsOperator(
                        CodeServiceGrpc.getListCodesMethod(),
                        ListCodesRequest.newBuilder().setCursor(cursor).build()),
                ListCodesResponse::getCodesList,
                ListCodesResponse::getNextCursor);
    }

    public EnrollmentCode cancel(String id) {
        Arguments.required(id, "id");
        return ca.callAsOperator(
                CodeServiceGrpc.getCancelCodeMethod(),
                CancelCodeRequest.newBuilder().setId(id).build());
    }

    /** What a code is for, and whether it is still open. */
    public EnrollmentCode lookUp(String code) {
        Arguments.required(code, "code");
        ca.requireConfidential();
        CodeText parsed = RefusedException.checking(() -> CodeText.parse(code));
        return ca.callAsAnyone(
                CodeServiceGrpc.getLookUpCodeMethod(),
                LookUpCodeRequest.newBuilder().setCode(parsed.reveal()).build());
    }

    /** Spends a code on a request that another tool made. For a user's wallet, see {@link EnrollmentOptions#ofCode}. */
    public Certificate redeem(String code, CertificateRequest request) {
        Arguments.required(request, "request");
        return redeem(
                RefusedException.checking(() -> CodeText.parse(code)),
                ByteString.copyFrom(request.der()),
                Connection.newIdempotencyKey());
    }

    /** Only the SDK calls this. */
    public Certificate redeem(CodeText code, ByteString request, String idempotencyKey) {
        Arguments.required(code, "code");
        Arguments.required(request, "request");
        Arguments.required(idempotencyKey, "idempotencyKey");
        ca.requireConfidential();
        return requireUnderItsRoot(
                code,
                ca.call(
                        CodeServiceGrpc.getRedeemCodeMethod(),
                        RedeemCodeRequest.newBuilder()
                                .setCode(code.reveal())
                                .setCsr(request)
                                .build(),
                        null,
                        idempotencyKey));
    }

    static Certificate requireUnderItsRoot(CodeText code, Certificate issued) {
        var chain = RefusedException.checking(
                () -> CertificateChain.of(issued.getPem()).chain());
        if (!code.names(chain.get(chain.size() - 1))) {
            throw new RefusedException(
                            ProblemCode.UNTRUSTED, "the certificate comes from another root than the code names")
                    .inDoubt(true);
        }
        return issued;
    }
}

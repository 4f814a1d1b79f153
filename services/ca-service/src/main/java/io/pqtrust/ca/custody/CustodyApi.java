package io.pqtrust.ca.custody;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.CreateCustodyRequest;
import io.pqtrust.api.ca.v1.Custody;
import io.pqtrust.api.ca.v1.CustodyServiceGrpc;
import io.pqtrust.api.ca.v1.EndCustodyRequest;
import io.pqtrust.api.ca.v1.EndCustodyResponse;
import io.pqtrust.api.v1.Access;
import io.pqtrust.ca.code.CodeRedemption;
import io.pqtrust.ca.issuance.CertificateTemplate;
import io.pqtrust.ca.issuance.OperatorIssuance;
import io.pqtrust.ca.store.CertificateViews;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

@Component
final class CustodyApi implements Api {
    private final Custodian custodian;
    private final OperatorIssuance operators;
    private final CodeRedemption codes;
    private final CertificateViews views;

    CustodyApi(Custodian custodian, OperatorIssuance operators, CodeRedemption codes, CertificateViews views) {
        this.custodian = custodian;
        this.operators = operators;
        this.codes = codes;
        this.views = views;
    }

    @Override
    public ServiceDescriptor service() {
        return CustodyServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.inserting(CustodyServiceGrpc.getCreateCustodyMethod(), this::create),
                Rpc.of(
                        CustodyServiceGrpc.getRecoverCustodyMethod(),
                        (request, call) -> describe(
                                custodian.recover(Serial.parse(request.getSerial()), request.getPassword(), call),
                                call)),
                Rpc.of(CustodyServiceGrpc.getEndCustodyMethod(), this::end));
    }

    private EndCustodyResponse end(EndCustodyRequest request, CallContext call) {
        custodian.end(Serial.parse(request.getSerial()), call.caller().scope(), call);
        return EndCustodyResponse.getDefaultInstance();
    }

    private Custody create(CreateCustodyRequest request, CallContext call) {
        Optional<CodeRedemption.Grant> grant =
                request.getCode().isEmpty() ? Optional.empty() : Optional.of(codes.claim(onlyCode(request), call));
        if (grant.filter(open -> open.code().hasInvitedBy()).isPresent()) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION, "an invited device makes its own keys, so it cannot be in custody");
        }
        Custodian.Keys keys = custodian.create(
                grant.map(CodeRedemption.Grant::template)
                        .orElseGet(() -> operatorsTemplate(request, call.caller(), call)),
                algorithm(request.getSignatureAlgorithm(), Catalogue.ML_DSA_65),
                algorithm(request.getKemAlgorithm(), Catalogue.ML_KEM_768),
                request.getPassword(),
                call);
        grant.ifPresent(code -> codes.spend(code, keys.identities().getFirst(), call));
        return describe(keys, call);
    }

    private Custody describe(Custodian.Keys keys, CallContext call) {
        var custody = Custody.newBuilder()
                .setIdentity(views.describe(keys.identities().getLast(), call))
                .setIdentityKey(keys.files().getFirst());
        if (!keys.kems().isEmpty()) {
            custody.setKem(views.describe(keys.kems().getLast(), call))
                    .setKemKey(keys.files().getLast());
        }
        Stream.of(keys.identities(), keys.kems())
                .flatMap(all -> all.stream().limit(Math.max(0, all.size() - 1)))
                .forEach(earlier ->
                        custody.addEarlierChains(views.describe(earlier, call).getPem()));
        return custody.build();
    }

    private CertificateTemplate operatorsTemplate(CreateCustodyRequest request, Caller caller, CallContext call) {
        if (caller.isAnonymous()) {
            throw new ProblemException(
                    ProblemCode.MISSING_TOKEN,
                    "the token is missing; send a registrar's or an admin's, or give a one-time code");
        }
        if (caller.access() != Access.ACCESS_ADMIN && caller.access() != Access.ACCESS_REGISTRAR) {
            throw new ProblemException(
                    ProblemCode.FORBIDDEN,
                    "without a one-time code, this needs a token with the role admin or registrar");
        }
        return operators.authorize(
                operators.template(
                        request.getProfile(),
                        request.getIssuer(),
                        request.getSubject(),
                        request.getAltNamesList(),
                        call),
                caller,
                call);
    }

    private static String onlyCode(CreateCustodyRequest request) {
        if (request.getAltNamesCount() > 0
                || !(request.getSubject() + request.getProfile() + request.getIssuer()).isEmpty()) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "a code fixes the names, the profile and the issuer, so give none of them");
        }
        return request.getCode();
    }

    private static Algorithm algorithm(String name, Algorithm byDefault) {
        return name.isEmpty() ? byDefault : Catalogue.named(name);
    }
}

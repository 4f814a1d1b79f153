package io.pqtrust.ca.issuer;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ca.v1.AlgorithmEntry;
import io.pqtrust.api.ca.v1.AlgorithmServiceGrpc;
import io.pqtrust.api.ca.v1.GetAlgorithmRequest;
import io.pqtrust.api.ca.v1.ListAlgorithmsRequest;
import io.pqtrust.api.ca.v1.ListAlgorithmsResponse;
import io.pqtrust.ca.profile.Profiles;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.AlgorithmEntries;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.trust.Consortium;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class AlgorithmApi implements Api {
    private final Issuers issuers;
    private final IssuerPolicies policies;
    private final Profiles profiles;
    private final TrustLists trustLists;

    AlgorithmApi(Issuers issuers, IssuerPolicies policies, Profiles profiles, TrustLists trustLists) {
        this.trustLists = trustLists;
        this.profiles = profiles;
        this.issuers = issuers;
        this.policies = policies;
    }

    @Override
    public ServiceDescriptor service() {
        return AlgorithmServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(AlgorithmServiceGrpc.getListAlgorithmsMethod(), this::list)
                        .then((request, listed, call) -> listed.getTrustList() >= request.getWaitForTrustList()
                                ? listed
                                : trustLists.await(
                                        request.getWaitMillis(),
                                        call,
                                        () -> list(request, call),
                                        later -> later.getTrustList() >= request.getWaitForTrustList())),
                Rpc.of(AlgorithmServiceGrpc.getGetAlgorithmMethod(), this::get));
    }

    private AlgorithmEntry get(GetAlgorithmRequest request, CallContext call) {
        Algorithm algorithm = Catalogue.named(request.getName());
        IssuerPolicies.AlgorithmPolicy algorithmPolicy = algorithmPolicy(request.getIssuer(), call);
        return AlgorithmEntries.of(algorithm)
                .setIssuable(Problems.verification(() -> {
                    algorithmPolicy.require(algorithm);
                    profiles.requirePermitted(request.getProfile(), algorithm, call);
                }))
                .build();
    }

    private ListAlgorithmsResponse list(ListAlgorithmsRequest request, CallContext call) {
        IssuerPolicies.AlgorithmPolicy algorithmPolicy = algorithmPolicy(request.getIssuer(), call);
        return ListAlgorithmsResponse.newBuilder()
                .addAllAlgorithms(Catalogue.all().stream()
                        .map(algorithm -> describe(algorithm, algorithmPolicy))
                        .toList())
                .setTrustList(
                        algorithmPolicy.consortium().map(Consortium::sequence).orElse(0L))
                .build();
    }

    private IssuerPolicies.AlgorithmPolicy algorithmPolicy(String issuer, CallContext call) {
        return policies.algorithmPolicy(issuers.named(IssuerKey.orDefault(issuer), call), call);
    }

    private static AlgorithmEntry describe(Algorithm algorithm, IssuerPolicies.AlgorithmPolicy algorithmPolicy) {
        return AlgorithmEntries.of(algorithm)
                .setIssuable(Problems.verification(() -> algorithmPolicy.require(algorithm)))
                .build();
    }
}

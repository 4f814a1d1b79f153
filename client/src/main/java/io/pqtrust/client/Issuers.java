package io.pqtrust.client;

import io.pqtrust.api.ca.v1.AlgorithmEntry;
import io.pqtrust.api.ca.v1.AlgorithmServiceGrpc;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.ca.v1.GetAlgorithmRequest;
import io.pqtrust.api.ca.v1.GetIssuerRequest;
import io.pqtrust.api.ca.v1.IssuerDetails;
import io.pqtrust.api.ca.v1.IssuerPolicy;
import io.pqtrust.api.ca.v1.IssuerServiceGrpc;
import io.pqtrust.api.ca.v1.ListAlgorithmsRequest;
import io.pqtrust.api.ca.v1.ListAlgorithmsResponse;
import io.pqtrust.api.ca.v1.ListIssuersRequest;
import io.pqtrust.api.ca.v1.ListIssuersResponse;
import io.pqtrust.api.ca.v1.SetIssuerPolicyRequest;
import io.pqtrust.crypto.Algorithm;

/** An operator's calls about issuers. All but {@code algorithms} and {@code algorithm} need the operator's token. */
public final class Issuers {
    private final Connection ca;

    Issuers(Connection ca) {
        this.ca = ca;
    }

    /** Makes a CA with a new key. It can sign at once; its certificate is stored, but not yet anchored. */
    public IssuerDetails create(CreateIssuerRequest request) {
        return ca.callAsOperator(IssuerServiceGrpc.getCreateIssuerMethod(), request);
    }

    public IssuerDetails get(String name) {
        return ca.callAsOperator(
                IssuerServiceGrpc.getGetIssuerMethod(),
                GetIssuerRequest.newBuilder().setName(name).build());
    }

    /** Every issuer, oldest first. Pages are fetched as the iteration reaches them. */
    public Iterable<IssuerDetails> list() {
        return Pages.of(
                cursor -> ca.callAsOperator(
                        IssuerServiceGrpc.getListIssuersMethod(),
                        ListIssuersRequest.newBuilder().setCursor(cursor).build()),
                ListIssuersResponse::getIssuersList,
                ListIssuersResponse::getNextCursor);
    }

    /** Replaces the issuer's policy. What it has issued stays valid. */
    public IssuerDetails setPolicy(String name, IssuerPolicy policy) {
        return ca.callAsOperator(
                IssuerServiceGrpc.getSetIssuerPolicyMethod(),
                SetIssuerPolicyRequest.newBuilder()
                        .setName(name)
                        .setPolicy(policy)
                        .build());
    }

    /** The service's catalogue, with what the issuer would certify now. An empty name means the default issuer. */
    public ListAlgorithmsResponse algorithms(String issuer) {
        return ca.callAsAnyone(
                AlgorithmServiceGrpc.getListAlgorithmsMethod(),
                ListAlgorithmsRequest.newBuilder().setIssuer(issuer).build());
    }

    /** One entry of {@link #algorithms}. */
    public AlgorithmEntry algorithm(String issuer, Algorithm algorithm) {
        return ca.callAsAnyone(
                AlgorithmServiceGrpc.getGetAlgorithmMethod(),
                GetAlgorithmRequest.newBuilder()
                        .setName(algorithm.name())
                        .setIssuer(issuer)
                        .build());
    }
}

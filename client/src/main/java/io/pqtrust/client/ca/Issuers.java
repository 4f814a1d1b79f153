package io.pqtrust.client.ca;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.ca.v1.AlgorithmEntry;
import io.pqtrust.api.ca.v1.AlgorithmServiceGrpc;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.ca.v1.GetAlgorithmRequest;
import io.pqtrust.api.ca.v1.GetCrlRequest;
import io.pqtrust.api.ca.v1.GetCrossCertificatesRequest;
import io.pqtrust.api.ca.v1.GetIssuerCertificateRequest;
import io.pqtrust.api.ca.v1.GetIssuerRequest;
import io.pqtrust.api.ca.v1.GetKeyCrlRequest;
import io.pqtrust.api.ca.v1.ImportIssuerChainRequest;
import io.pqtrust.api.ca.v1.IssuerDetails;
import io.pqtrust.api.ca.v1.IssuerPolicy;
import io.pqtrust.api.ca.v1.IssuerServiceGrpc;
import io.pqtrust.api.ca.v1.ListAlgorithmsRequest;
import io.pqtrust.api.ca.v1.ListAlgorithmsResponse;
import io.pqtrust.api.ca.v1.ListIssuersRequest;
import io.pqtrust.api.ca.v1.ListIssuersResponse;
import io.pqtrust.api.ca.v1.RetireIssuerRequest;
import io.pqtrust.api.ca.v1.RevocationServiceGrpc;
import io.pqtrust.api.ca.v1.RollOverIssuerRequest;
import io.pqtrust.api.ca.v1.SetIssuerPolicyRequest;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.internal.Pages;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Pem;
import java.util.List;

/** An operator's calls about issuers. Algorithms, certificates and CRLs need no token. */
public final class Issuers {
    private final Connection ca;

    /** Only the SDK calls this. */
    public Issuers(Connection ca) {
        this.ca = ca;
    }

    /** Makes a CA with a new key. It can sign at once; its certificate is stored, but not yet anchored. */
    public IssuerDetails create(CreateIssuerRequest request) {
        Arguments.required(request, "request");
        return ca.callAsOperator(IssuerServiceGrpc.getCreateIssuerMethod(), request);
    }

    public IssuerDetails get(String name) {
        Arguments.required(name, "name");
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
        Arguments.required(name, "name");
        Arguments.required(policy, "policy");
        return ca.callAsOperator(
                IssuerServiceGrpc.getSetIssuerPolicyMethod(),
                SetIssuerPolicyRequest.newBuilder()
                        .setName(name)
                        .setPolicy(policy)
                        .build());
    }

    /** Installs the chain that an outside CA made for the issuer's waiting key. */
    public IssuerDetails importChain(String name, List<Certificate> chain) {
        Arguments.required(name, "name");
        Arguments.required(chain, "chain");
        return ca.callAsOperator(
                IssuerServiceGrpc.getImportIssuerChainMethod(),
                ImportIssuerChainRequest.newBuilder()
                        .setName(name)
                        .setChain(ByteString.copyFromUtf8(Pem.encode(chain)))
                        .build());
    }

    /** Gives the issuer a new key. What the old one signed stays valid. */
    public IssuerDetails rollOver(RollOverIssuerRequest request) {
        Arguments.required(request, "request");
        return ca.callAsOperator(IssuerServiceGrpc.getRollOverIssuerMethod(), request);
    }

    /** Ends the issuer's issuance for good. What it signed stays valid. */
    public IssuerDetails retire(String name) {
        Arguments.required(name, "name");
        return ca.callAsOperator(
                IssuerServiceGrpc.getRetireIssuerMethod(),
                RetireIssuerRequest.newBuilder().setName(name).build());
    }

    /** An issuer's certificate, as the service presents it. A root to be pinned must come by another way. */
    public Certificate certificate(String name) {
        Arguments.required(name, "name");
        ByteString pem = ca.callAsAnyone(
                        IssuerServiceGrpc.getGetIssuerCertificateMethod(),
                        GetIssuerCertificateRequest.newBuilder().setName(name).build())
                .getPemBytes();
        return RefusedException.checking(
                () -> PkiFile.of(pem.toByteArray()).certificates().get(0));
    }

    /** The certificates by which a root's keys vouch for each other. */
    public List<Certificate> crossCertificates(String name) {
        Arguments.required(name, "name");
        String pem = ca.callAsAnyone(
                        IssuerServiceGrpc.getGetCrossCertificatesMethod(),
                        GetCrossCertificatesRequest.newBuilder().setName(name).build())
                .getPem();
        return pem.isEmpty()
                ? List.of()
                : RefusedException.checking(
                        () -> PkiFile.of(pem.getBytes(UTF_8)).certificates());
    }

    /** The DER CRL of the issuer's current key, unverified. */
    public byte[] crl(String name) {
        Arguments.required(name, "name");
        return ca.callAsAnyone(
                        RevocationServiceGrpc.getGetCrlMethod(),
                        GetCrlRequest.newBuilder().setName(name).build())
                .getCrl()
                .toByteArray();
    }

    /** The DER CRL of one of the issuer's keys, counted from 1, unverified. */
    public byte[] crl(String name, int generation) {
        Arguments.required(name, "name");
        return ca.callAsAnyone(
                        RevocationServiceGrpc.getGetKeyCrlMethod(),
                        GetKeyCrlRequest.newBuilder()
                                .setName(name)
                                .setGeneration(generation)
                                .build())
                .getCrl()
                .toByteArray();
    }

    /** The service's catalogue, with what the issuer would certify now. An empty name means the default issuer. */
    public ListAlgorithmsResponse algorithms(String issuer) {
        Arguments.required(issuer, "issuer");
        return ca.callAsAnyone(
                AlgorithmServiceGrpc.getListAlgorithmsMethod(),
                ListAlgorithmsRequest.newBuilder().setIssuer(issuer).build());
    }

    /** One entry of {@link #algorithms}. */
    public AlgorithmEntry algorithm(String issuer, Algorithm algorithm) {
        Arguments.required(issuer, "issuer");
        Arguments.required(algorithm, "algorithm");
        return ca.callAsAnyone(
                AlgorithmServiceGrpc.getGetAlgorithmMethod(),
                GetAlgorithmRequest.newBuilder()
                        .setName(algorithm.name())
                        .setIssuer(issuer)
                        .build());
    }
}

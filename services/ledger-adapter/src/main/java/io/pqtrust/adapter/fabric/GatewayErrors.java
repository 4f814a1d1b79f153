package io.pqtrust.adapter.fabric;

import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.adapter.ledger.LedgerException.Stage;
import io.pqtrust.api.ProblemException;
import io.pqtrust.chaincode.fabric.ProblemEncoding;
import java.net.ConnectException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.hyperledger.fabric.client.GatewayException;
import org.hyperledger.fabric.client.GatewayRuntimeException;
import org.hyperledger.fabric.protos.gateway.ErrorDetail;
import org.hyperledger.fabric.protos.peer.TxValidationCode;

/** Turns the Gateway's failures into errors that name the stage, the node and the remedy. */
record GatewayErrors(String address, FabricSettings settings, ManagedChannel transport) {
    private static final String REFUSAL = "chaincode response " + ProblemEncoding.STATUS + ", ";

    /**
     * Only this organisation's peer is trusted to report a contract's refusal. If another peer disagrees, the call is
     * retried.
     */
    RuntimeException ofProposal(Stage stage, String what, GatewayException e) {
        Optional<ProblemException> refusal = e.getDetails().stream()
                .filter(detail -> detail.getMspId().equals(settings.mspId()))
                .map(ErrorDetail::getMessage)
                .filter(message -> message.startsWith(REFUSAL))
                .flatMap(message -> ProblemEncoding.parse(message.substring(REFUSAL.length())).stream())
                .findFirst();
        return refusal.isPresent() ? refusal.get() : of(stage, what, e);
    }

    LedgerException of(Stage stage, String what, GatewayException e) {
        return new LedgerException(stage, what + ": " + explain(e.getStatus(), e.getDetails()), e);
    }

    LedgerException of(Stage stage, String what, GatewayRuntimeException e) {
        return new LedgerException(stage, what + ": " + explain(e.getStatus(), e.getDetails()), e);
    }

    /** For a peer that answers, but not about the channel. */
    String accessAdvice() {
        return "check that the peer has joined it, and that this identity of " + settings.mspId() + " may read it";
    }

    static LedgerException invalid(String transaction, TxValidationCode code) {
        if (code == TxValidationCode.MVCC_READ_CONFLICT || code == TxValidationCode.PHANTOM_READ_CONFLICT) {
            return new LedgerException(
                    Stage.CONFLICT,
                    transaction + " read what another changed first (" + code + "); endorse it again",
                    null);
        }
        return new LedgerException(Stage.INVALID, transaction + " was found invalid by the peers: " + code, null);
    }

    private String explain(Status status, List<ErrorDetail> details) {
        String peer = "the peer at " + address;
        String said = status.getDescription()
                + (status.getCause() == null ? "" : " (" + status.getCause().getMessage() + ")")
                + details.stream()
                        .map(detail ->
                                "; %s at %s: %s".formatted(detail.getMspId(), detail.getAddress(), detail.getMessage()))
                        .collect(Collectors.joining());
        // Other organisations' nodes wrote some of this, and it goes to a log.
        said = said.replaceAll("\\p{Cc}", " ");
        return switch (status.getCode()) {
            case DEADLINE_EXCEEDED ->
                peer + " did not answer in time; this adapter waits up to "
                        + settings.timeout().toSeconds() + " s (" + FabricSettings.TIMEOUT + ")";
            case UNIMPLEMENTED -> peer + " has no Gateway service; use Fabric 2.5 or 3.x with peer.gateway.enabled";
            case UNAVAILABLE -> {
                // The caller paces its own retries; gRPC's back-off would add up to two minutes to an outage.
                transport.resetConnectBackoff();
                yield peer + ", or a node that it needs, is unavailable: " + said + clientCertificateAdvice(status);
            }
            default -> said;
        };
    }

    /**
     * Under TLS 1.3 a rejected client certificate shows only as an alert or a closed connection, so any broken
     * connection gets this advice.
     */
    private String clientCertificateAdvice(Status status) {
        boolean broken = status.getCause() != null && !(status.getCause() instanceof ConnectException);
        return broken && settings.tlsClient().isEmpty()
                ? "; if it demands a client certificate, set " + FabricSettings.TLS_CERT + " and "
                        + FabricSettings.TLS_KEY
                : "";
    }
}

package io.pqtrust.adapter.fabric;

import com.google.protobuf.ByteString;
import io.grpc.CallOptions;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.StatusRuntimeException;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.adapter.ledger.LedgerException.Stage;
import io.pqtrust.pki.record.Records;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.function.UnaryOperator;
import org.hyperledger.fabric.client.Gateway;
import org.hyperledger.fabric.client.GatewayRuntimeException;
import org.hyperledger.fabric.client.Proposal;
import org.hyperledger.fabric.client.Signable;
import org.hyperledger.fabric.client.Transaction;
import org.hyperledger.fabric.client.identity.Signer;
import org.hyperledger.fabric.client.identity.Signers;
import org.hyperledger.fabric.client.identity.X509Identity;
import org.hyperledger.fabric.protos.common.BlockchainInfo;
import org.hyperledger.fabric.protos.common.Status;
import org.hyperledger.fabric.protos.gateway.ProposedTransaction;
import org.hyperledger.fabric.protos.peer.EndorserGrpc;
import org.hyperledger.fabric.protos.peer.Response;
import org.hyperledger.fabric.protos.peer.SignedProposal;

/** A connection to one peer, under one set of credentials. */
record PeerClient(ReconnectingChannel line, Gateway gateway, Signer signer, GatewayErrors failures) {
    /** Fabric's own limit. gRPC's default of 4 MB is less than a block. */
    private static final int MAX_MESSAGE_BYTES = 100 << 20;

    /** @throws IllegalArgumentException if the TLS files cannot be used */
    static PeerClient connect(FabricSettings.Address address, FabricSettings settings, Credentials credentials) {
        UnaryOperator<CallOptions> deadline = options -> options.withDeadlineAfter(settings.timeout());
        Signer signer = Signers.newPrivateKeySigner(credentials.msp().key());
        ManagedChannel transport = transport(address, settings, credentials);
        ReconnectingChannel line = ReconnectingChannel.over(transport);
        Gateway.Builder gateway = Gateway.newInstance()
                .connection(line)
                .identity(new X509Identity(settings.mspId(), credentials.msp().certificate()))
                .signer(signer)
                .evaluateOptions(deadline)
                .endorseOptions(deadline)
                .submitOptions(deadline)
                .commitStatusOptions(deadline);
        credentials.tlsCertificateHash().ifPresent(gateway::tlsClientCertificateHash);
        return new PeerClient(
                line, gateway.connect(), signer, new GatewayErrors(address.hostAndPort(), settings, transport));
    }

    /** Asks the peer's Endorser service, because its Gateway would answer for the organisation's highest peer. */
    BlockRange blocks(String channel, Duration patience) {
        Proposal query = gateway.getNetwork(channel)
                .getContract("qscc")
                .newProposal("GetChainInfo")
                .addArguments(channel)
                .build();
        SignedProposal signed = Records.stored(ProposedTransaction.parser(), query.getBytes()).getProposal().toBuilder()
                .setSignature(ByteString.copyFrom(sign(query)))
                .build();
        String failure = "cannot tell which blocks of " + channel + " the peer at " + failures.address() + " has";
        Response response;
        try {
            response = EndorserGrpc.newBlockingStub(line)
                    .withDeadlineAfter(patience)
                    .processProposal(signed)
                    .getResponse();
        } catch (StatusRuntimeException e) {
            throw failures.of(Stage.EVALUATE, failure, new GatewayRuntimeException(e));
        }
        if (response.getStatus() != Status.SUCCESS_VALUE) {
            throw new LedgerException(
                    Stage.EVALUATE, failure + " (" + response.getMessage() + "); " + failures.accessAdvice(), null);
        }
        BlockchainInfo info = Records.parse(BlockchainInfo.parser(), response.getPayload(), "peer's height");
        return new BlockRange(
                info.hasBootstrappingSnapshotInfo()
                        ? info.getBootstrappingSnapshotInfo().getLastBlockInSnapshot() + 1
                        : 0,
                info.getHeight());
    }

    /** Signs at once, since the identity that proposed the transaction may be replaced before it is submitted. */
    Transaction signed(Transaction endorsed) {
        return gateway.newSignedTransaction(endorsed.getBytes(), sign(endorsed));
    }

    void close() {
        gateway.close();
        line.close();
    }

    private byte[] sign(Signable message) {
        try {
            return signer.sign(message.getDigest());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("cannot sign with the key in " + FabricSettings.MSP_DIR, e);
        }
    }

    private static ManagedChannel transport(
            FabricSettings.Address address, FabricSettings settings, Credentials credentials) {
        try {
            ManagedChannelBuilder<?> builder = Grpc.newChannelBuilder(
                            "dns:///"
                                    + address.hostAndPort().replace("[", "%5B").replace("]", "%5D"),
                            credentials.tls())
                    .maxInboundMessageSize(MAX_MESSAGE_BYTES);
            address.tlsName().ifPresent(builder::overrideAuthority);
            return builder.build();
        } catch (IOException | IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "cannot set up TLS to %s with %s (%s), which must be a PEM certificate: %s"
                            .formatted(
                                    address.hostAndPort(), settings.tlsRoot(), FabricSettings.TLS_ROOT, e.getMessage()),
                    e);
        }
    }
}

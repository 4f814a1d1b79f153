package io.pqtrust.adapter.fabric;

import io.grpc.CallOptions;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.TlsChannelCredentials;
import io.pqtrust.adapter.ledger.Ledger;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.hyperledger.fabric.client.Gateway;
import org.hyperledger.fabric.client.identity.Signers;
import org.hyperledger.fabric.client.identity.X509Identity;

/** One connection to this organisation's peer, which all its channels share. The peer need not be up yet. */
public final class FabricConnection implements AutoCloseable {
    /** Fabric's own limit. gRPC's default of 4 MB is less than a block. */
    private static final int MAX_MESSAGE_BYTES = 100 << 20;

    private final FabricSettings settings;
    private final ManagedChannel transport;
    private final Gateway gateway;

    /** @throws IllegalArgumentException if the identity or the TLS root cannot be read */
    public FabricConnection(FabricSettings settings) {
        MspFolder msp = MspFolder.read(settings.mspDir());
        UnaryOperator<CallOptions> deadline = options -> options.withDeadlineAfter(settings.timeout());
        this.settings = settings;
        this.transport = transport(settings);
        this.gateway = Gateway.newInstance()
                .connection(transport)
                .identity(new X509Identity(settings.mspId(), msp.certificate()))
                .signer(Signers.newPrivateKeySigner(msp.key()))
                .evaluateOptions(deadline)
                .endorseOptions(deadline)
                .submitOptions(deadline)
                .commitStatusOptions(deadline)
                .connect();
    }

    public Ledger ledger(String channel) {
        return new FabricLedger(gateway.getNetwork(channel), settings.mspId(), new Failures(settings, transport));
    }

    /** Fabric's own client, for what a {@link Ledger} does not show. */
    public Gateway gateway() {
        return gateway;
    }

    @Override
    public void close() {
        gateway.close();
        transport.shutdownNow();
    }

    private static ManagedChannel transport(FabricSettings settings) {
        try {
            ManagedChannelBuilder<?> builder = Grpc.newChannelBuilder(
                            "dns:///" + settings.peer().replace("[", "%5B").replace("]", "%5D"),
                            TlsChannelCredentials.newBuilder()
                                    .trustManager(settings.tlsRoot().toFile())
                                    .build())
                    .maxInboundMessageSize(MAX_MESSAGE_BYTES)
                    // The block stream has no deadline, so pings find a dead peer. Peers allow one a minute.
                    .keepAliveTime(75, TimeUnit.SECONDS);
            settings.tlsName().ifPresent(builder::overrideAuthority);
            return builder.build();
        } catch (IOException | IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "cannot set up TLS to %s with %s (%s), which must be a PEM certificate: %s"
                            .formatted(settings.peer(), settings.tlsRoot(), FabricSettings.TLS_ROOT, e.getMessage()),
                    e);
        }
    }
}

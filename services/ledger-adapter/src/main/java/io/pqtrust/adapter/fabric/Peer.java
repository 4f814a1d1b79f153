package io.pqtrust.adapter.fabric;

import io.grpc.CallOptions;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.TlsChannelCredentials;
import java.io.IOException;
import java.util.function.UnaryOperator;
import org.hyperledger.fabric.client.Gateway;
import org.hyperledger.fabric.client.identity.Signers;
import org.hyperledger.fabric.client.identity.X509Identity;

/** The Gateway of one of this organisation's peers. */
record Peer(String address, Line line, Gateway gateway, Failures failures) {
    /** Fabric's own limit. gRPC's default of 4 MB is less than a block. */
    private static final int MAX_MESSAGE_BYTES = 100 << 20;

    /** @throws IllegalArgumentException if a TLS file cannot be read */
    static Peer connect(FabricSettings.Address address, FabricSettings settings, MspFolder msp) {
        UnaryOperator<CallOptions> deadline = options -> options.withDeadlineAfter(settings.timeout());
        ManagedChannel transport = transport(address, settings);
        Line line = Line.over(transport);
        Gateway gateway = Gateway.newInstance()
                .connection(line)
                .identity(new X509Identity(settings.mspId(), msp.certificate()))
                .signer(Signers.newPrivateKeySigner(msp.key()))
                .evaluateOptions(deadline)
                .endorseOptions(deadline)
                .submitOptions(deadline)
                .commitStatusOptions(deadline)
                .connect();
        return new Peer(address.hostAndPort(), line, gateway, new Failures(address.hostAndPort(), settings, transport));
    }

    void close() {
        gateway.close();
        line.close();
    }

    private static ManagedChannel transport(FabricSettings.Address address, FabricSettings settings) {
        try {
            TlsChannelCredentials.Builder tls = TlsChannelCredentials.newBuilder()
                    .trustManager(settings.tlsRoot().toFile());
            if (settings.tlsClient().isPresent()) {
                FabricSettings.TlsClient client = settings.tlsClient().get();
                tls.keyManager(client.certificate().toFile(), client.key().toFile());
            }
            ManagedChannelBuilder<?> builder = Grpc.newChannelBuilder(
                            "dns:///"
                                    + address.hostAndPort().replace("[", "%5B").replace("]", "%5D"),
                            tls.build())
                    .maxInboundMessageSize(MAX_MESSAGE_BYTES);
            address.tlsName().ifPresent(builder::overrideAuthority);
            return builder.build();
        } catch (IOException | IllegalArgumentException e) {
            String client = settings.tlsClient().isEmpty()
                    ? ""
                    : ", and %s and %s, which must be a PEM certificate and its PKCS#8 key"
                            .formatted(FabricSettings.TLS_CERT, FabricSettings.TLS_KEY);
            throw new IllegalArgumentException(
                    "cannot set up TLS to %s with %s (%s), which must be a PEM certificate%s: %s"
                            .formatted(
                                    address.hostAndPort(),
                                    settings.tlsRoot(),
                                    FabricSettings.TLS_ROOT,
                                    client,
                                    e.getMessage()),
                    e);
        }
    }
}

package io.pqtrust.adapter.fabric;

import io.pqtrust.adapter.ledger.Ledger;
import java.util.List;
import org.hyperledger.fabric.client.Gateway;

/** The connections to this organisation's peers, which all its channels share. No peer need be up yet. */
public final class FabricConnection implements AutoCloseable {
    private final FabricSettings settings;
    private final List<Peer> peers;

    /** @throws IllegalArgumentException if the identity or a TLS file cannot be read */
    public FabricConnection(FabricSettings settings) {
        MspFolder msp = MspFolder.read(settings.mspDir());
        this.settings = settings;
        this.peers = settings.peers().stream()
                .map(address -> Peer.connect(address, settings, msp))
                .toList();
    }

    public Ledger ledger(String channel) {
        return new FabricLedger(channel, peers, settings);
    }

    /** Fabric's own client for the first peer, for what a {@link Ledger} does not show. */
    public Gateway gateway() {
        return peers.getFirst().gateway();
    }

    @Override
    public void close() {
        peers.forEach(Peer::close);
    }
}

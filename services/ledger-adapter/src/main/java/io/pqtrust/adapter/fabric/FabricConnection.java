package io.pqtrust.adapter.fabric;

import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerCredentials;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.hyperledger.fabric.client.Gateway;

/** The connections to this organisation's peers, which all its channels share. No peer need be up yet. */
public final class FabricConnection implements LedgerCredentials, AutoCloseable {
    private final FabricSettings settings;
    private final List<Peer> peers;
    private volatile Credentials credentials;

    /** @throws IllegalArgumentException if the identity or a TLS file cannot be read */
    public FabricConnection(FabricSettings settings) {
        Credentials read = Credentials.read(settings);
        this.settings = settings;
        this.credentials = read;
        this.peers = settings.peers().stream()
                .map(address -> new Peer(address.hostAndPort(), PeerClient.connect(address, settings, read)))
                .toList();
    }

    public Ledger ledger(String channel) {
        return new FabricLedger(channel, peers, settings);
    }

    /** Fabric's own client for the first peer, for operations that {@link Ledger} does not offer. */
    public Gateway gateway() {
        return peers.getFirst().client().gateway();
    }

    @Override
    public Map<Use, Validity> inUse() {
        return credentials.validity();
    }

    @Override
    public synchronized boolean reload(Instant now) {
        Credentials read = Credentials.read(settings);
        if (read.sameAs(credentials)) {
            return false;
        }
        read.validity().forEach((use, next) -> {
            if (!next.includes(now) && inUse().getOrDefault(use, next).includes(now)) {
                throw new IllegalArgumentException("the new certificate in %s is valid only from %s to %s"
                        .formatted(next.setting(), next.notBefore(), next.notAfter()));
            }
        });
        List<PeerClient> clients = settings.peers().stream()
                .map(address -> PeerClient.connect(address, settings, read))
                .toList();
        for (int i = 0; i < peers.size(); i++) {
            peers.get(i).replaceClient(clients.get(i), settings.timeout());
        }
        credentials = read;
        return true;
    }

    @Override
    public synchronized void close() {
        peers.forEach(peer -> peer.client().close());
    }
}

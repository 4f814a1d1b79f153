package io.pqtrust.adapter.fabric;

import java.time.Duration;

/** One of this organisation's peers. Its client is replaced when the credentials are, so take it once for each call. */
final class Peer {
    private final String address;
    private volatile PeerClient client;

    Peer(String address, PeerClient client) {
        this.address = address;
        this.client = client;
    }

    String address() {
        return address;
    }

    PeerClient client() {
        return client;
    }

    /** Calls in progress on the old client get the grace period to finish. */
    void replaceClient(PeerClient next, Duration grace) {
        PeerClient earlier = client;
        client = next;
        Thread.ofVirtual().start(() -> {
            try {
                Thread.sleep(grace);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            earlier.close();
        });
    }
}

package io.pqtrust.kex.hosted;

import com.google.protobuf.ByteString;
import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.api.kex.v1.HostedKey;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.envelope.PrekeyKinds;
import io.pqtrust.pki.envelope.SealedEnvelope;
import java.util.List;

/** The response to encapsulating or decapsulating. */
final class HostedKeyView {
    private HostedKeyView() {}

    static HostedKey of(SealedEnvelope envelope, Secret key, List<Candidate> peers, Anchor anchor) {
        return HostedKey.newBuilder()
                .setId(envelope.id().toString())
                .setKey(ByteString.copyFrom(key.reveal()))
                .addAllPeers(peers)
                .setContext(envelope.context(key))
                .setForwardSecret(envelope.isForwardSecret())
                .setPrekeyKind(PrekeyKinds.of(envelope))
                .setAnchor(anchor)
                .build();
    }
}

package io.pqtrust.client.internal.trust;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.pki.chain.EvidenceVerifier;
import io.pqtrust.pki.x509.Serial;
import java.util.Optional;

/**
 * The latest evidence for each user that a client has verified, so that a service need not send it again, nor the client
 * check its signatures. It holds no verdict: time, status and the trust list are judged at each use.
 */
public final class EvidenceCache {
    private static final long MAX_BYTES = 8 << 20;

    /**
     * Evidence that has been verified.
     *
     * @param hash the service's name for the evidence
     * @param trust names the trust anchors that the verifier has
     */
    public record Entry(String hash, Evidence evidence, String trust, EvidenceVerifier verifier) {}

    /** The evidence for a past signer differs from that for a current user. */
    record Key(Serial identity, boolean pastSigner) {}

    private final Cache<Key, Entry> entries = CacheBuilder.newBuilder()
            .maximumWeight(MAX_BYTES)
            .weigher((Key key, Entry entry) -> entry.evidence.getSerializedSize())
            .build();

    Optional<Entry> get(Key key) {
        return Optional.ofNullable(entries.getIfPresent(key));
    }

    void put(Key key, Entry entry) {
        if (!entry.hash.isEmpty()) {
            entries.put(key, entry);
        }
    }
}

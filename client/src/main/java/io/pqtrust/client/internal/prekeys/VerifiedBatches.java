package io.pqtrust.client.internal.prekeys;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.x509.Certificate;
import java.util.Optional;

/** Other users' prekey batches whose signatures a client has verified, by the service's names for them. */
public final class VerifiedBatches {
    private static final long MAX_BYTES = 8 << 20;

    private record Key(String consortium, Certificate kem, String hash) {
        Key(VerifiedUser holder, String hash) {
            this(holder.consortium(), holder.kem().orElseThrow(), hash);
        }
    }

    private final Cache<Key, SignedPrekeys> batches = CacheBuilder.newBuilder()
            .maximumWeight(MAX_BYTES)
            .weigher((Key key, SignedPrekeys batch) -> batch.signed().getSerializedSize())
            .build();

    Optional<SignedPrekeys> get(VerifiedUser holder, String hash) {
        return Optional.ofNullable(batches.getIfPresent(new Key(holder, hash)));
    }

    SignedPrekeys verify(VerifiedUser holder, String hash, Signed signed) {
        SignedPrekeys batch = SignedPrekeys.of(signed);
        batch.requireSignedBy(holder.identity(), holder.kem().orElseThrow(), holder.consortium());
        batches.put(new Key(holder, hash), batch);
        return batch;
    }
}

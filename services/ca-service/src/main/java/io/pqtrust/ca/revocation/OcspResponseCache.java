package io.pqtrust.ca.revocation;

import com.google.protobuf.ByteString;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.pki.x509.OcspResponseDraft;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;

/**
 * Gives a signed OCSP answer again while it says what a new one would. Every signature differs, so without this no
 * ETag would ever match.
 */
final class OcspResponseCache {
    private static final Duration REUSE = Duration.ofMinutes(1);
    private static final int MAX_BYTES = 4 << 20;

    private record Signed(Instant time, ByteString der) {}

    private final SequencedMap<ByteString, Signed> answers = new LinkedHashMap<>();
    private long bytes;

    byte[] sign(OcspResponseDraft draft, IssuerKey issuer, Instant now) {
        Optional<ByteString> key = draft.digestOfStatuses(issuer.certificate()).map(ByteString::copyFrom);
        return key.flatMap(statuses -> recent(statuses, now)).orElseGet(() -> {
            byte[] der = draft.sign(issuer.certificate(), issuer.signer());
            key.ifPresent(statuses -> keep(statuses, new Signed(now, ByteString.copyFrom(der))));
            return der;
        });
    }

    private synchronized Optional<byte[]> recent(ByteString key, Instant now) {
        return Optional.ofNullable(answers.get(key))
                .filter(signed -> !now.isBefore(signed.time())
                        && now.isBefore(signed.time().plus(REUSE)))
                .map(signed -> signed.der().toByteArray());
    }

    private synchronized void keep(ByteString key, Signed signed) {
        Signed replaced = answers.putLast(key, signed);
        bytes += signed.der().size() - (replaced == null ? 0 : replaced.der().size());
        while (bytes > MAX_BYTES) {
            bytes -= answers.pollFirstEntry().getValue().der().size();
        }
    }
}

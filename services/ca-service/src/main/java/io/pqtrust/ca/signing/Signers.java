package io.pqtrust.ca.signing;

import com.google.protobuf.ByteString;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Signer;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.pipeline.KeyOperationScheduler;
import io.pqtrust.kit.sealing.SealedColumn;
import io.pqtrust.kit.sealing.Sealer;
import io.pqtrust.kit.telemetry.CryptoMeters;
import io.pqtrust.pki.x509.Certificate;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;

/**
 * Gives the signer for each of the CA's keys. Whichever provider holds a key, a signature first waits in its algorithm's
 * queue, then borrows a session from the key's pool, and is timed.
 */
@Component
public final class Signers {
    /**
     * A new key.
     *
     * @param handle what {@link #open} needs, sealed so that it can be stored
     */
    public record GeneratedKey(Signer signer, ByteString handle) {}

    private final Map<PublicKey, Signer> opened = new ConcurrentHashMap<>();
    private final List<KeyProvider> providers;
    private final Sealer sealer;
    private final CryptoMeters meters;
    private final KeyOperationScheduler queues;

    Signers(List<KeyProvider> providers, Sealer sealer, CryptoMeters meters, KeyOperationScheduler queues) {
        this.providers = providers;
        this.sealer = sealer;
        this.meters = meters;
        this.queues = queues;
    }

    /** A table's column {@code handle}, for the master key's rotation. Its column {@code serial} names each key's certificate. */
    public static SealedColumn handlesIn(String table) {
        return new SealedColumn(
                table,
                "serial",
                "handle",
                "(SELECT der FROM certificates c WHERE c.serial = " + table + ".serial)",
                (row, index) -> context(Certificate.decode(row.getBytes(1)).publicKey()));
    }

    /** What a key's handle is sealed for. */
    public static String context(PublicKey key) {
        return "issuer key " + HexFormat.of().formatHex(key.hash());
    }

    /** Makes the key in the first provider. */
    public GeneratedKey generate(Algorithm algorithm, CallContext call) {
        Secret handle = providers.getFirst().generate(algorithm);
        Signer signer = decorate(handle);
        opened.put(signer.publicKey(), signer);
        return new GeneratedKey(signer, ByteString.copyFrom(sealer.seal(context(signer.publicKey()), handle, call)));
    }

    public Signer open(PublicKey key, ByteString handle) {
        return opened.computeIfAbsent(key, _ -> decorate(sealer.open(context(key), handle.toByteArray())));
    }

    private Signer decorate(Secret handle) {
        KeyProvider provider = providers.stream()
                .filter(candidate -> candidate.recognizes(handle))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalStateException("a key of the CA is in a provider that this replica lacks"));
        List<Signer> sessions = provider.open(handle).stream()
                .<Signer>map(session -> new InterceptedSigner(session, meters))
                .toList();
        return new InterceptedSigner(SessionPool.of(sessions), queues);
    }
}

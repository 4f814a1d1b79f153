package io.pqtrust.crypto.internal.signature;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import io.pqtrust.crypto.internal.SeededKey;
import java.util.stream.IntStream;
import org.bouncycastle.crypto.params.MLDSAParameters;
import org.bouncycastle.crypto.params.MLDSAPrivateKeyParameters;
import org.bouncycastle.crypto.params.MLDSAPublicKeyParameters;
import org.bouncycastle.crypto.params.ParametersWithContext;
import org.bouncycastle.crypto.params.ParametersWithRandom;
import org.bouncycastle.crypto.signers.MLDSASigner;

/** ML-DSA (FIPS 204). The context is empty except inside a composite. */
public final class MlDsa implements Scheme {
    public static final int SEED_BYTES = 32;

    private static final int TRIAL_SIGNATURES = 4;

    private final MLDSAParameters parameters;
    private final int expandedBytes;
    private final byte[] context;

    public MlDsa(MLDSAParameters parameters, int expandedBytes) {
        this(parameters, expandedBytes, new byte[0]);
    }

    private MlDsa(MLDSAParameters parameters, int expandedBytes, byte[] context) {
        this.parameters = parameters;
        this.expandedBytes = expandedBytes;
        this.context = context;
    }

    MlDsa withContext(byte[] context) {
        return new MlDsa(parameters, expandedBytes, context);
    }

    @Override
    public Engine.Private generate() {
        return loadPrivate(Randomness.bytes(SEED_BYTES));
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        var loaded = new ParametersWithContext(new MLDSAPublicKeyParameters(parameters, key), context);
        return LoadedKeys.verifying(
                (message, signature) -> Signers.verifies(new MLDSASigner(), loaded, message, signature));
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        SeededKey stored = SeededKey.parse(key, SEED_BYTES, expandedBytes);
        var loaded = new MLDSAPrivateKeyParameters(parameters, stored.shortest());
        stored.requireExpandsTo(loaded.getEncoded());
        // Without a source of randomness ML-DSA signs deterministically, which eases fault attacks.
        var hedged = new ParametersWithContext(new ParametersWithRandom(loaded, Randomness.SOURCE), context);
        Engine.Private pair = LoadedKeys.signing(
                loaded.getPublicKey(), stored.encoded(), message -> Signers.sign(new MLDSASigner(), hedged, message));
        if (stored.lacksSeed() && !signsWell(loaded)) {
            throw LoadedKeys.mismatch();
        }
        return pair;
    }

    /** Slight damage spoils only some signatures. The trials are deterministic, so a key always gets the same answer. */
    private boolean signsWell(MLDSAPrivateKeyParameters key) {
        Engine.Public publicKey = loadPublic(key.getPublicKey());
        var deterministic = new ParametersWithContext(key, context);
        return IntStream.range(0, TRIAL_SIGNATURES)
                .mapToObj(byte[]::new)
                .allMatch(message ->
                        publicKey.verifies(message, Signers.sign(new MLDSASigner(), deterministic, message)));
    }
}

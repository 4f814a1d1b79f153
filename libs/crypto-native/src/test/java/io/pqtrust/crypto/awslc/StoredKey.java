package io.pqtrust.crypto.awslc;

import io.pqtrust.crypto.Algorithm;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERTaggedObject;
import org.bouncycastle.crypto.params.MLDSAParameters;
import org.bouncycastle.crypto.params.MLDSAPrivateKeyParameters;

/** One private key, in every form that a file may hold. */
final class StoredKey {
    final byte[] seed;
    final byte[] expanded;

    StoredKey(Algorithm algorithm, Random random) {
        ParameterSet set = ParameterSet.of(algorithm).orElseThrow();
        seed = new byte[set.seedBytes()];
        random.nextBytes(seed);
        expanded = switch (set.number()) {
            case 44 -> new MLDSAPrivateKeyParameters(MLDSAParameters.ml_dsa_44, seed).getEncoded();
            case 65 -> new MLDSAPrivateKeyParameters(MLDSAParameters.ml_dsa_65, seed).getEncoded();
            case 87 -> new MLDSAPrivateKeyParameters(MLDSAParameters.ml_dsa_87, seed).getEncoded();
            default -> set.loadable().apply(seed.clone());
        };
    }

    List<byte[]> forms() throws IOException {
        ASN1Encodable[] both = {new DEROctetString(seed), new DEROctetString(expanded)};
        return List.of(
                new DERTaggedObject(false, 0, new DEROctetString(seed)).getEncoded(),
                new DEROctetString(expanded).getEncoded(),
                new DERSequence(both).getEncoded(),
                new DEROctetString(seed).getEncoded(),
                seed,
                expanded);
    }
}

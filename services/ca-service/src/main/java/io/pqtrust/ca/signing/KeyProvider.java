package io.pqtrust.ca.signing;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Signer;
import java.util.List;

/** A place where private keys live, such as this process or a PKCS#11 token. {@link Signers} adds all that they share. */
public interface KeyProvider {
    /** Makes a key, and returns the handle that finds it again. The handle is stored sealed under the master key. */
    Secret generate(Algorithm algorithm);

    /** Whether this provider gave out the handle. */
    boolean recognizes(Secret handle);

    /** Opens a key's sessions. Each is used for one signature at a time. */
    List<Signer> open(Secret handle);
}

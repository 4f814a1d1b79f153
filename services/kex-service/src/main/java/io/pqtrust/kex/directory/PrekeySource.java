package io.pqtrust.kex.directory;

import io.pqtrust.api.kex.v1.PrekeyOffer;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.record.CertificateRef;
import java.util.List;

/** Offers a user's prekeys to the caller. */
public interface PrekeySource {
    /**
     * Up to {@code count} one-time prekeys that the caller may spend. If there are none, the fallback prekey.
     *
     * @param held the ids, in hex, of the prekeys that the caller has been offered and may yet spend
     */
    List<PrekeyOffer> offer(CertificateRef holder, int count, List<String> held, Known known, CallContext call);
}

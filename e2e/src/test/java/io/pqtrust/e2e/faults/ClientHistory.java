package io.pqtrust.e2e.faults;

import io.pqtrust.crypto.Secret;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What the clients were told.
 *
 * @param certificates each serial, with its DER's SHA-256
 * @param revocations each serial, with when its revocation was acknowledged
 * @param envelopes each id, with the key that its sender holds
 * @param surprises answers that no fault excuses
 */
record ClientHistory(
        Map<String, String> certificates,
        Map<String, Instant> revocations,
        Map<String, Secret> envelopes,
        List<Sighting> sightings,
        List<String> surprises) {
    /** Who is asked whether a certificate is good. */
    enum View {
        CA,
        KEX,
        LEDGER
    }

    /** A view's answer. One thread asks each view, so a view's sightings are in order. */
    record Sighting(View view, String serial, Instant asked, boolean valid) {}

    static ClientHistory empty() {
        return new ClientHistory(
                new ConcurrentHashMap<>(),
                new ConcurrentHashMap<>(),
                new ConcurrentHashMap<>(),
                Collections.synchronizedList(new ArrayList<>()),
                Collections.synchronizedList(new ArrayList<>()));
    }

    ClientHistory copy() {
        ClientHistory copy = empty();
        copy.certificates.putAll(certificates);
        copy.revocations.putAll(revocations);
        copy.envelopes.putAll(envelopes);
        copy.sightings.addAll(sightings);
        copy.surprises.addAll(surprises);
        return copy;
    }
}

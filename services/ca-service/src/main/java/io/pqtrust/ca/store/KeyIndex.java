package io.pqtrust.ca.store;

import io.pqtrust.crypto.PublicKey;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Finds the certificates for a key, in any encoding and as either half of a hybrid. */
@Component
public final class KeyIndex {
    private static final int BATCH = 200;
    private static final String CANDIDATES = """
            (SELECT serial, number, der FROM searchable_certificates WHERE fingerprints && ?
             UNION ALL SELECT serial, number, der FROM certificates WHERE fingerprints IS NULL) candidates""";

    private final JdbcClient jdbc;
    private final CertificateStore store;

    KeyIndex(JdbcClient jdbc, CertificateStore store) {
        this.jdbc = jdbc;
        this.store = store;
    }

    /** Oldest first. It also reads every certificate whose fingerprints are not stored yet, so it misses none. */
    public List<StoredCertificate> certificatesFor(PublicKey key, CallContext call) {
        List<String> wanted = key.fingerprints();
        List<Serial> found = new ArrayList<>();
        jdbc.sql("SELECT serial, der FROM " + CANDIDATES + " ORDER BY number + 0")
                .withFetchSize(BATCH)
                .param(entries(wanted))
                .query(row -> {
                    if (!Collections.disjoint(wanted, fingerprints(row.getBytes("der")))) {
                        found.add(Serial.parse(row.getString("serial")));
                    }
                });
        return found.stream().map(each -> store.get(each, call)).toList();
    }

    /** Changes whenever {@link #certificatesFor} may give another answer for a key with this fingerprint. */
    long count(String fingerprint) {
        return jdbc.sql("SELECT count(*) FROM " + CANDIDATES)
                .param(entries(List.of(fingerprint)))
                .query(Long.class)
                .single();
    }

    /** A damaged row has none. It is the audit's to report, and must not stop a revocation. */
    static List<String> fingerprints(byte[] der) {
        List<String> fingerprints = new ArrayList<>();
        Problems.refusal(
                () -> fingerprints.addAll(Certificate.decode(der).publicKey().fingerprints()));
        return fingerprints;
    }

    /** What stands for a key in the index. */
    static long[] entries(List<String> fingerprints) {
        return fingerprints.stream()
                .mapToLong(hex -> HexFormat.fromHexDigitsToLong(hex, 0, 2 * Long.BYTES))
                .toArray();
    }
}

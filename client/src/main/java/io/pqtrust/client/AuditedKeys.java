package io.pqtrust.client;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ca.v1.InventoryRow;
import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.x509.Certificate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The keys of the CA under audit, which tell its records from other CAs'. */
final class AuditedKeys {
    private final Supplier<Iterable<InventoryRow>> rows;
    private final Map<String, Certificate> byRef = new HashMap<>();
    private final Set<ByteString> hashes = new HashSet<>();
    private final Set<String> sought = new HashSet<>();

    AuditedKeys(Supplier<Iterable<InventoryRow>> rows) {
        this.rows = rows;
        load();
    }

    boolean has(CertificateId key) {
        return byRef.containsKey(Fact.ref(key));
    }

    boolean issued(CertificateId certificate) {
        return hashes.contains(certificate.getIssuerKeyHash());
    }

    /** Asks again for one that it lacks, which may have been made since. */
    Optional<Certificate> find(String ref) {
        if (!byRef.containsKey(ref) && sought.add(ref)) {
            load();
        }
        return Optional.ofNullable(byRef.get(ref));
    }

    private void load() {
        for (InventoryRow row : rows.get()) {
            // One that does not parse is reported with the other certificates.
            Problems.refusal(() -> {
                Certificate key =
                        Certificate.decode(row.getCertificate().getDer().toByteArray());
                byRef.put(row.getCertificate().getRef(), key);
                hashes.add(ByteString.copyFrom(key.publicKey().hash()));
            });
        }
    }
}

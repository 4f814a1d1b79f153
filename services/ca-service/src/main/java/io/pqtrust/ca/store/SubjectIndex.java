package io.pqtrust.ca.store;

import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Finds a holder's certificates by their whole name, across renewal chains. */
@Component
public final class SubjectIndex {
    private final JdbcClient jdbc;
    private final CertificateStore store;

    SubjectIndex(JdbcClient jdbc, CertificateStore store) {
        this.jdbc = jdbc;
        this.store = store;
    }

    /** Whether two sets of names are one holder's. Those who have no subject are told apart by their alternative names. */
    public static boolean isSameHolder(Name holder, List<AltName> altNames, Name other, List<AltName> othersAltNames) {
        return holder.matches(other)
                && (!holder.isEmpty() || Set.copyOf(altNames).equals(Set.copyOf(othersAltNames)));
    }

    /** KEM certificates and issuers' are passed over. */
    public Optional<StoredCertificate> newest(
            Name holder, List<AltName> altNames, Predicate<StoredCertificate> counts, CallContext call) {
        return jdbc
                .sql(
                        "SELECT serial FROM searchable_certificates WHERE terms @> ? AND identity_ref IS NULL ORDER BY number + 0 DESC")
                .param(CertificateSearch.terms(
                        holder.isEmpty()
                                ? altNames.stream().map(name -> Name.folded(name.toString()))
                                : holder.searchTerms().stream()))
                .query((row, index) -> Serial.parse(row.getString("serial")))
                .list()
                .stream()
                .map(serial -> store.get(serial, call))
                .filter(stored -> !stored.isAuthority()
                        && isSameHolder(
                                holder,
                                altNames,
                                stored.metadata().holder(),
                                stored.certificate().altNames()))
                .filter(counts)
                .findFirst();
    }
}

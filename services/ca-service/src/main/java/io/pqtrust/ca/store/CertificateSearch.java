package io.pqtrust.ca.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.ca.v1.ListCertificatesRequest;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.DatabaseGauges;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Finds certificates by their names, their status and their expiry. */
@Component
public final class CertificateSearch {
    /** The number counts this CA's certificates in the order they were stored. */
    public record Listed(long number, Serial serial) {}

    private static final int NEWEST_PAGES = 8;
    private static final int MAX_TEXT = 1024;
    private static final List<Duration> SOON = List.of(Duration.ofDays(7), Duration.ofDays(30));

    /** Whether a certificate, its identity or the chain of its issuer's key is in a state. */
    private static final String IN_STATE = """
            (EXISTS (SELECT FROM blocked WHERE certificate IN (c.ref, c.identity_ref) AND state = '%1$s')
             OR c.authority = ANY (:%1$s))""";

    /** The same where no issuer's key is in the state, in a form that starts from the few that are. */
    private static final String ITSELF_IN_STATE = """
            c.serial IN (SELECT serial FROM blocked WHERE state = '%1$s' UNION ALL
                SELECT kem.serial FROM blocked JOIN certificates kem ON kem.identity_ref = certificate WHERE state = '%1$s')""";

    private static final String REVOKED = IN_STATE.formatted("revoked");
    private static final String HELD = IN_STATE.formatted("held");
    private static final String UNBLOCKED = "NOT " + REVOKED + " AND NOT " + HELD;

    private final JdbcClient jdbc;
    private final CaRegistry registry;
    private final Clock clock;
    private final IssuerKeyStore issuerKeys;

    CertificateSearch(
            JdbcClient jdbc,
            CaRegistry registry,
            Clock clock,
            MeterRegistry meters,
            DatabaseGauges gauges,
            IssuerKeyStore issuerKeys) {
        this.jdbc = jdbc;
        this.registry = registry;
        this.clock = clock;
        for (Duration within : SOON) {
            gauges.of("pqtrust.certificates.expiring", () -> expiring(within))
                    .description("Active certificates that expire soon and have not been renewed")
                    .tag("within", within.toDays() + "d")
                    .register(meters);
        }
        this.issuerKeys = issuerKeys;
    }

    /** What a certificate is found by. */
    static String names(Certificate certificate, Name holder) {
        return Stream.of(
                        certificate.subject().searchTerms(),
                        holder.searchTerms(),
                        certificate.altNames().stream()
                                .map(name -> Name.folded(name.toString()))
                                .toList())
                .flatMap(List::stream)
                .distinct()
                .collect(Collectors.joining("\n", "\n", "\n"));
    }

    /** What stands for whole names in the index. */
    static long[] terms(Stream<String> names) {
        return names.filter(name -> !name.isEmpty())
                .mapToLong(
                        name -> ByteBuffer.wrap(Sha256.of(name.getBytes(UTF_8))).getLong())
                .toArray();
    }

    /** Gives serials, since a page of the largest certificates would not fit in memory at once. */
    public List<Listed> newestFirst(ListCertificatesRequest filter, Set<String> issuers, Page page, CallContext call) {
        var query = new Query();
        query.values.put("after", page.after().orElse(Long.MAX_VALUE));
        withSubject(query, filter.getSubject());
        if (!issuers.isEmpty()) {
            query.where("issuer IN (:scope)", issuers);
        }
        if (!filter.getIssuer().isEmpty()) {
            query.where("issuer = :issuer", filter.getIssuer());
        }
        if (!filter.getProfile().isEmpty()) {
            query.where("profile = :profile", filter.getProfile());
        }
        if (!filter.getAlgorithm().isEmpty()) {
            query.where(
                    "algorithm = :algorithm",
                    Catalogue.named(filter.getAlgorithm()).name());
        }
        if (!filter.getUserId().isEmpty()) {
            query.where("user_id = :user", userId(filter.getUserId()));
        }
        if (filter.hasExpiresBefore()) {
            query.where("not_after < :before", Sql.time(Timestamps.toInstant(filter.getExpiresBefore())));
        }
        if (filter.hasExpiresAfter()) {
            query.where("not_after > :later", Sql.time(Timestamps.toInstant(filter.getExpiresAfter())));
        }
        query.withStatus(filter.getStatus(), call);
        String order = " ORDER BY number DESC LIMIT " + page.fetch();
        if (filter.getSubject().isBlank()) {
            return query.list("certificates c", "number < :after", order);
        }
        // The planner cannot tell a rare name from a common one, and would read every row in search of a second match.
        // A common name fills the page from the newest few. For any other, "+ 0" leaves it only the names' indexes.
        List<Listed> common = query.list(
                "(SELECT * FROM certificates WHERE number < :after ORDER BY number DESC LIMIT "
                        + NEWEST_PAGES * page.fetch() + ") c",
                "true",
                order);
        return common.size() == page.fetch()
                ? common
                : query.list(
                        "searchable_certificates c",
                        "number + 0 < :after",
                        " ORDER BY number + 0 DESC LIMIT " + page.fetch());
    }

    /** A KEM certificate is renewed with its identity, so it is not counted. */
    private long expiring(Duration within) {
        return new Query()
                .where(
                        "renewed_by IS NULL AND identity_ref IS NULL AND not_after < :before",
                        Sql.time(clock.instant().plus(within)))
                .withStatus(CertificateStatus.CERTIFICATE_STATUS_ACTIVE, CallContext.internal())
                .select("count(*)", "certificates c", "true", "")
                .query(Long.class)
                .single();
    }

    private static void withSubject(Query query, String subject) {
        if (subject.length() > MAX_TEXT) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "the subject to search for may have " + MAX_TEXT + " characters");
        }
        String part = Name.folded(subject);
        if (subject.contains("=") && Problems.refusal(() -> Name.parse(subject)).isEmpty()) {
            query.where("terms @> :terms", terms(Name.parse(subject).searchTerms().stream()));
        } else if (!part.isEmpty()) {
            query.where("names LIKE :part", "%" + part.replaceAll("[\\\\%_]", "\\\\$0") + "%");
        }
    }

    private static UUID userId(String text) {
        try {
            return UUID.fromString(text.strip());
        } catch (IllegalArgumentException e) {
            throw new ProblemException(ProblemCode.INVALID_REQUEST, "a user id is a UUID", e);
        }
    }

    private final class Query {
        private final List<String> conditions = new ArrayList<>();
        private final Map<String, Object> values = new HashMap<>();

        /** The condition ends in its one parameter. */
        Query where(String condition, Object value) {
            conditions.add(condition);
            values.put(condition.substring(condition.lastIndexOf(':') + 1).replace(")", ""), value);
            return this;
        }

        Query withStatus(CertificateStatus status, CallContext call) {
            if (status == CertificateStatus.CERTIFICATE_STATUS_UNSPECIFIED) {
                return this;
            }
            Map<State, List<String>> keys = issuerKeys.certificates(call).entrySet().stream()
                    .collect(Collectors.groupingBy(
                            key -> stateOf(key.getValue(), call),
                            Collectors.mapping(key -> key.getKey().toString(), Collectors.toList())));
            conditions.add(
                    switch (status) {
                        case CERTIFICATE_STATUS_REVOKED ->
                            keys.containsKey(State.STATE_REVOKED) ? REVOKED : ITSELF_IN_STATE.formatted("revoked");
                        case CERTIFICATE_STATUS_HELD ->
                            (keys.containsKey(State.STATE_HELD) ? HELD : ITSELF_IN_STATE.formatted("held"))
                                    + " AND NOT " + REVOKED;
                        case CERTIFICATE_STATUS_EXPIRED -> "not_after < :now AND " + UNBLOCKED;
                        case CERTIFICATE_STATUS_ACTIVE -> "not_after >= :now AND " + UNBLOCKED;
                        default ->
                            throw new ProblemException(
                                    ProblemCode.INVALID_REQUEST, "the status must be active, held, revoked or expired");
                    });
            values.put(
                    "revoked", keys.getOrDefault(State.STATE_REVOKED, List.of()).toArray(String[]::new));
            values.put("held", keys.getOrDefault(State.STATE_HELD, List.of()).toArray(String[]::new));
            values.put("now", Sql.time(clock.instant()));
            return this;
        }

        private State stateOf(CertificateRef key, CallContext call) {
            return registry.certificate(key, call)
                    .flatMap(leaf -> registry.worstStatus(leaf, call))
                    .map(stored -> stored.status().getState())
                    .orElse(State.STATE_ACTIVE);
        }

        List<Listed> list(String from, String start, String order) {
            return select("number, serial", from, start, order)
                    .query((row, index) -> new Listed(row.getLong("number"), Serial.parse(row.getString("serial"))))
                    .list();
        }

        JdbcClient.StatementSpec select(String columns, String from, String first, String ending) {
            String where = Stream.concat(Stream.of(first), conditions.stream()).collect(Collectors.joining(" AND "));
            return jdbc.sql("SELECT " + columns + " FROM " + from + " WHERE " + where + ending)
                    .params(values);
        }
    }
}

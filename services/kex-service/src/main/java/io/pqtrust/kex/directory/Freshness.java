package io.pqtrust.kex.directory;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.GapProof;
import io.pqtrust.api.record.v1.Heartbeat;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.RevisionCache;
import io.pqtrust.kit.database.Revisions;
import io.pqtrust.kit.outbox.ChannelCursors;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.status.StatusTree;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Tracks how fresh each CA's revocation data is. Its age is that of the newest complete heartbeat, which is one whose
 * status records have all been applied.
 */
@Component
public final class Freshness {
    private static final String COMPLETE =
            "status_count <= coalesce((SELECT applied FROM authorities WHERE ref = signer), 0)";

    record SignedHeartbeat(Signed signed, Heartbeat content, Instant time) {}

    private final JdbcClient jdbc;
    private final StatusStore statuses;
    private final Clock clock;
    private final Duration maxAge;
    private final RevisionCache<CertificateRef, List<SignedHeartbeat>> complete;
    private final Map<CertificateRef, StatusTreeCache> trees = new ConcurrentHashMap<>();
    private final Set<CertificateRef> unheard = ConcurrentHashMap.newKeySet();

    /** @param maxAge how old its view of a CA's revocations may be before the service refuses that CA's users */
    Freshness(
            JdbcClient jdbc,
            StatusStore statuses,
            Revisions revisions,
            Clock clock,
            @Value("${pqtrust.kex.max-status-age:5m}") Duration maxAge) {
        this.jdbc = jdbc;
        this.statuses = statuses;
        this.clock = clock;
        this.maxAge = maxAge;
        complete = revisions.cache("heartbeats");
    }

    /**
     * Stores a verified heartbeat, and deletes those older than the newest complete one. A heartbeat dated in the
     * future replaces none, and is deleted once its CA agrees with this service's clock again.
     */
    public void add(Signed signed) {
        Heartbeat heartbeat = Heartbeats.read(signed);
        String signer = CertificateRef.of(heartbeat.getSigner()).toString();
        jdbc.sql(
                        "INSERT INTO heartbeats (signer, time, status_count, signed) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING")
                .params(
                        signer,
                        Sql.time(Timestamps.toInstant(heartbeat.getTime())),
                        heartbeat.getStatusCount(),
                        signed.toByteArray())
                .update();
        Instant now = clock.instant();
        Duration skew =
                Duration.between(now, Timestamps.toInstant(heartbeat.getTime())).abs();
        jdbc.sql("""
                        DELETE FROM heartbeats WHERE signer = :signer AND ((:timely AND time > :latest)
                            OR time < (SELECT max(time) FROM heartbeats WHERE signer = :signer AND time <= :latest AND %s))""".formatted(COMPLETE))
                .param("signer", signer)
                .param("timely", skew.compareTo(Heartbeats.MAX_CLOCK_SKEW) <= 0)
                .param("latest", latest(now))
                .update();
    }

    /** Returns this CA's newest complete heartbeat, or refuses if it is too old. */
    SignedHeartbeat require(Registration authority, CallContext call) {
        Instant now = clock.instant();
        Optional<SignedHeartbeat> newest = newest(authority.ref(), now, call);
        if (newest.isEmpty()) {
            unheard.add(authority.ref());
        }
        SignedHeartbeat heartbeat = newest.orElseThrow(
                () -> new ProblemException(
                        ProblemCode.STALE_STATUS,
                        jdbc.sql("SELECT " + ChannelCursors.REWOUND)
                                        .query(Boolean.class)
                                        .single()
                                ? "this service is reading the ledger again after an upgrade; try again when it has caught up"
                                : "no heartbeat has arrived from "
                                        + authority.certificate().subject()
                                        + " yet, so a revocation may be missing; if that CA is kept offline, the trust list must mark its root as offline"));
        Heartbeats.requireFresh(heartbeat.content(), authority.certificate(), now, maxAge);
        return heartbeat;
    }

    /** A proof that the certificate is not among the revocations that the heartbeat signs. */
    GapProof prove(Chain.Supervised pair, Heartbeat heartbeat) {
        CertificateRef authority = pair.authority().ref();
        StatusTree tree = trees.computeIfAbsent(
                        authority,
                        _ -> new StatusTreeCache(
                                count -> statuses.heldOrRevoked(authority, count),
                                (from, to) -> statuses.changes(authority, from, to)))
                .matching(heartbeat)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.STALE_STATUS,
                        "this service's revocations differ from those that "
                                + pair.authority().certificate().subject() + " has signed for"));
        return tree.prove(pair.subject().ref())
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.STALE_STATUS,
                        pair.subject().certificate()
                                + " has just been released, and its CA's next heartbeat will show it"));
    }

    /** The CAs that have sent a heartbeat, and those that a caller has needed one from. */
    Set<CertificateRef> authorities() {
        Set<CertificateRef> all = new HashSet<>(unheard);
        all.addAll(jdbc.sql("SELECT DISTINCT signer FROM heartbeats")
                .query((row, index) -> CertificateRef.parse(row.getString("signer")))
                .list());
        return all;
    }

    /** The age of this CA's revocation data, or infinity if there is no usable heartbeat. */
    double ageSeconds(CertificateRef authority) {
        Instant now = clock.instant();
        return newest(authority, now, CallContext.internal())
                .map(SignedHeartbeat::time)
                .filter(time -> !time.isAfter(now.plus(Heartbeats.MAX_CLOCK_SKEW)))
                .map(time -> Duration.between(time, now).toMillis() / 1000.0)
                .orElse(Double.POSITIVE_INFINITY);
    }

    /** The newest complete heartbeat. One from the future is given only if there is no other. */
    private Optional<SignedHeartbeat> newest(CertificateRef authority, Instant now, CallContext call) {
        List<SignedHeartbeat> newestFirst = complete.get(authority, this::readComplete, call);
        Instant latest = now.plus(Heartbeats.MAX_CLOCK_SKEW);
        for (SignedHeartbeat heartbeat : newestFirst) {
            if (!heartbeat.time().isAfter(latest)) {
                return Optional.of(heartbeat);
            }
        }
        return newestFirst.stream().findFirst();
    }

    private List<SignedHeartbeat> readComplete(CertificateRef authority) {
        return jdbc.sql("SELECT signed FROM heartbeats WHERE signer = ? AND " + COMPLETE + " AND NOT "
                        + ChannelCursors.REWOUND + " ORDER BY time DESC")
                .param(authority.toString())
                .query((row, index) -> {
                    Signed signed = Records.stored(Signed.parser(), row.getBytes("signed"));
                    Heartbeat content = Heartbeats.read(signed);
                    return new SignedHeartbeat(signed, content, Timestamps.toInstant(content.getTime()));
                })
                .list();
    }

    private static OffsetDateTime latest(Instant now) {
        return Sql.time(now.plus(Heartbeats.MAX_CLOCK_SKEW));
    }
}

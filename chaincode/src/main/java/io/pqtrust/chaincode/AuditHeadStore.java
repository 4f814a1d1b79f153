package io.pqtrust.chaincode;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.record.v1.AuditHead;
import io.pqtrust.api.record.v1.AuditHeads;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.Optional;

/**
 * The heads of audit logs. A head replaces only the one that it continues or repeats, and any other is kept. A CA whose
 * log was rewritten or restored from a backup can thus keep anchoring, but cannot hide what it anchored before.
 */
final class AuditHeadStore {
    private final WorldState state;
    private final BufferedState values;

    AuditHeadStore(WorldState state) {
        this.state = state;
        this.values = new BufferedState(state);
    }

    /** Takes a head whose signature and organisation have been checked. */
    Verdict add(Signed signed) {
        AuditHead head = read(signed);
        String key = prefix(state.caller()) + CertificateRef.of(head.getSigner());
        Optional<Signed> stored = values.get(key, Signed.parser());
        if (stored.isPresent()) {
            AuditHead last = read(stored.get());
            if (!BatchRunner.replaces(time(head), time(last), state.time())) {
                return stored.get().getPayload().equals(signed.getPayload())
                        ? Verdict.VERDICT_DUPLICATE
                        : Verdict.VERDICT_SUPERSEDED;
            }
            if (!head.getPrevious().equals(last.getPosition())
                    && !head.getPosition().equals(last.getPosition())) {
                values.put(key + "/" + time(last), stored.get());
            }
        }
        values.put(key, signed);
        return Verdict.VERDICT_ACCEPTED;
    }

    AuditHeads of(String organisation, String consortium) {
        var heads = AuditHeads.newBuilder().setConsortium(consortium);
        // Each key ends in a serial in hex.
        state.range(prefix(organisation), prefix(organisation) + "g")
                .values()
                .forEach(value -> heads.addHeads(Records.stored(Signed.parser(), value.toByteArray())));
        return heads.build();
    }

    private static String prefix(String organisation) {
        // An organisation's name may hold anything, and a key only printable ASCII.
        return "audit/" + URLEncoder.encode(organisation, UTF_8) + "/";
    }

    private static AuditHead read(Signed signed) {
        return Purpose.AUDIT_HEAD.peek(signed, AuditHead.parser());
    }

    private static Instant time(AuditHead head) {
        return Timestamps.toInstant(head.getTime());
    }
}

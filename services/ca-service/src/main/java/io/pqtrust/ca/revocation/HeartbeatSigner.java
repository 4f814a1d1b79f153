package io.pqtrust.ca.revocation;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.Heartbeat;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.store.RestoreState;
import io.pqtrust.ca.store.StatusStore;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.Outbox;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.status.StatusTree;
import io.pqtrust.pki.x509.Serial;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Signs heartbeats, and keeps each key's status tree from one to the next. */
@Component
final class HeartbeatSigner {
    /** A recovery may put other records behind a count, and then the comparison is another too. */
    private record Tree(long statusCount, UUID comparison, StatusTree tree) {}

    private final Map<Serial, Tree> trees = new ConcurrentHashMap<>();
    private final RestoreState restoreState;
    private final StatusStore statuses;
    private final ConsortiumId consortium;
    private final Outbox outbox;
    private final TransactionTemplate transactions;

    HeartbeatSigner(
            RestoreState restoreState,
            StatusStore statuses,
            ConsortiumId consortium,
            Outbox outbox,
            TransactionTemplate transactions) {
        this.restoreState = restoreState;
        this.statuses = statuses;
        this.consortium = consortium;
        this.outbox = outbox;
        this.transactions = transactions;
    }

    void send(IssuerKey key, long statusCount, Instant time) {
        Heartbeat heartbeat = Heartbeat.newBuilder()
                .setSigner(key.registration().ref().toId())
                .setTime(Timestamps.of(time))
                .setStatusCount(statusCount)
                .setStatusRoot(root(key.serial(), statusCount))
                .build();
        LedgerRecord record = LedgerRecord.newBuilder()
                .setHeartbeat(Purpose.HEARTBEAT.sign(consortium.value(), heartbeat, key.signer()))
                .build();
        transactions.executeWithoutResult(_ -> outbox.replace("heartbeat " + key.serial(), record));
    }

    private ByteString root(Serial key, long statusCount) {
        UUID comparison = restoreState.state(CallContext.internal()).comparisonId();
        Tree last = trees.get(key);
        StatusTree tree = last != null && last.comparison().equals(comparison) && last.statusCount() <= statusCount
                ? last.tree().with(statuses.changes(key, last.statusCount(), statusCount))
                : new StatusTree(statuses.heldOrRevoked(key, statusCount));
        trees.put(key, new Tree(statusCount, comparison, tree));
        return tree.root();
    }
}

package io.pqtrust.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.Service;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** Many more certificates than the outbox's window holds, and behind them the revocation of the last. */
final class Backlog {
    private static final int SIZE = 6 * FaultStack.OUTBOX_WINDOW;
    private static final int CLIENTS = 4;

    private final FaultStack testbed;
    private final Clients clients;
    private List<String> issued = List.of();

    Backlog(FaultStack testbed, Clients clients) {
        this.testbed = testbed;
        this.clients = clients;
    }

    /** For while nothing is anchored. */
    void pileUp() {
        issued = IntStream.range(0, SIZE)
                .boxed()
                .gather(Gatherers.mapConcurrent(CLIENTS, _ -> clients.issue("identity")))
                .toList();
        clients.revoke(issued.getLast());
    }

    /** For when all is anchored. The bound is on the order, which a busy machine does not change. */
    void assertOvertaken() {
        String last = issued.getLast();
        long revoked = blocks("statuses", List.of(last)).getFirst();
        assertThat(blocks("certificates", List.of(last)).getFirst())
                .as("the block of the revoked certificate")
                .isLessThanOrEqualTo(revoked);
        assertThat(blocks("certificates", issued))
                .hasSize(SIZE)
                .filteredOn(block -> block < revoked)
                .as("the blocks of the certificates that were anchored ahead of the revocation")
                .hasSizeLessThan(SIZE * 2 / 3);
    }

    private List<Long> blocks(String table, List<String> serials) {
        return testbed
                .sql(
                        Service.CA,
                        "SELECT block FROM %s JOIN kit.anchors USING (record_id) WHERE serial IN ('%s')"
                                .formatted(table, String.join("','", serials)))
                .stream()
                .map(Long::valueOf)
                .toList();
    }
}

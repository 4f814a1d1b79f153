package io.pqtrust.kex;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.Placement;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.outbox.Projection;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.record.Records;

/** Plays the ledger to a kex-service: whatever a test commits is announced, valid or not. */
final class TestLedger {
    private final TestService service;
    private final TestConsortium consortium;
    private long position;

    TestLedger(TestService service, TestConsortium consortium) {
        this.service = service;
        this.consortium = consortium;
    }

    /** Starts the service, and gives it the trust lists, the root and the issuing CA. */
    void found() {
        service.pin(consortium.trustListFile()).start();
        consortium.trustLists().forEach(list -> service.bean(TrustLists.class).follow(list.signed()));
        commit(consortium.root().record(), consortium.issuer().record());
    }

    void commit(LedgerRecord... records) {
        for (LedgerRecord record : records) {
            CommittedEvent event = CommittedEvent.newBuilder()
                    .setChannel("pqtrust")
                    .setOutcome(Outcome.newBuilder().setRecordId(Records.id(record)))
                    .setRecord(record)
                    .setPlacement(Placement.newBuilder()
                            .setBlock(++position)
                            .setPosition(position)
                            .setTxId("tx" + position)
                            .setTime(Timestamps.of(consortium.now())))
                    .build();
            service.inTransaction(() -> service.bean(Projection.class).apply(event));
        }
    }

    TestUser anchored(TestUser user) {
        user.records().forEach(this::commit);
        return user;
    }

    String login(TestUser user) {
        return new TestLogins(service).login(user, "");
    }
}

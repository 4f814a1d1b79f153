package io.pqtrust.kex;

import static org.awaitility.Awaitility.await;

import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.Placement;
import io.pqtrust.api.kex.v1.CreateExchangeRequest;
import io.pqtrust.api.kex.v1.Deposit;
import io.pqtrust.api.kex.v1.DepositKeysRequest;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.kex.v1.GetPrekeyRequest;
import io.pqtrust.api.kex.v1.GetUserRequest;
import io.pqtrust.api.kex.v1.KeyServiceGrpc;
import io.pqtrust.api.kex.v1.PrekeyOffer;
import io.pqtrust.api.kex.v1.PrekeyServiceGrpc;
import io.pqtrust.api.kex.v1.User;
import io.pqtrust.api.kex.v1.UserServiceGrpc;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.outbox.Projection;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Records;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Plays the ledger to a kex-service: whatever a test commits is announced, valid or not. */
final class TestLedger {
    private final TestService service;
    private final TestConsortium consortium;
    private final List<TestAuthority> authorities = new ArrayList<>();
    private long position;

    TestLedger(TestService service, TestConsortium consortium) {
        this.service = service;
        this.consortium = consortium;
    }

    /** Starts the service, and gives it the trust lists, the root, the issuing CA and a second member's roots. */
    void found(TestAuthority... otherRoots) {
        for (TestAuthority root : otherRoots) {
            consortium.adopt(consortium.nextList().addRoots(TestConsortium.trusted(root, TestConsortium.ORG2)));
        }
        service.pin(consortium.trustListFile()).start();
        consortium.trustLists().forEach(list -> service.bean(TrustLists.class).follow(list.signed()));
        Collections.addAll(authorities, consortium.root(), consortium.issuer());
        Collections.addAll(authorities, otherRoots);
        authorities.forEach(authority -> commit(authority.record()));
    }

    /** Moves the clock on, and commits a heartbeat from each CA that the ledger was founded with. */
    void pass(Duration time) {
        service.clock().advance(time);
        authorities.forEach(authority -> commit(authority.heartbeat()));
    }

    /** Announces the records in one batch. */
    void commit(LedgerRecord... records) {
        commitAt(consortium.now(), records);
    }

    /** For a ledger whose clock is not the consortium's. */
    void commitAt(Instant time, LedgerRecord... records) {
        List<CommittedEvent> events = Stream.of(records)
                .map(record -> CommittedEvent.newBuilder()
                        .setChannel("pqtrust")
                        .setOutcome(Outcome.newBuilder().setRecordId(Records.id(record)))
                        .setRecord(record)
                        .setPlacement(Placement.newBuilder()
                                .setBlock(++position)
                                .setPosition(position)
                                .setTxId("tx" + position)
                                .setTime(Timestamps.of(time)))
                        .build())
                .toList();
        service.inTransaction(() -> service.bean(Projection.class).applyAll(events));
    }

    /** Deposits keys, and meanwhile anchors the prekeys that the service publishes for them and waits for. */
    Deposit deposit(DepositKeysRequest request) {
        return deposit(service, request);
    }

    /** The same through one of the service's replicas. */
    Deposit deposit(TestService replica, DepositKeysRequest request) {
        return anchoring(() -> replica.call(KeyServiceGrpc.getDepositKeysMethod(), request, null));
    }

    /** Makes a call while the ledger takes all that the service sends it. */
    <T> T anchoring(Supplier<T> calling) {
        var call = CompletableFuture.supplyAsync(calling, Thread::startVirtualThread);
        await().atMost(Duration.ofMinutes(1))
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(20))
                .until(() -> {
                    boolean done = call.isDone();
                    service.inTransaction(() -> service.jdbc()
                            .sql("""
                            WITH sent AS (DELETE FROM kit.outbox RETURNING *),
                                 placed AS (INSERT INTO kit.anchors (record_id, channel, tx_id, block)
                                            SELECT record_id, channel, 'tx', 1 FROM sent)
                            SELECT record FROM sent ORDER BY id""")
                            .query(Sql.message(LedgerRecord.parser()))
                            .list()
                            .forEach(this::commit));
                    return done;
                });
        if (call.isCompletedExceptionally() && call.exceptionNow() instanceof ProblemException refusal) {
            throw refusal;
        }
        return call.join();
    }

    TestUser anchored(TestUser user) {
        user.records().forEach(this::commit);
        return user;
    }

    String login(TestUser user) {
        return new TestLogins(service).login(user, "");
    }

    User lookUp(TestUser user) {
        return service.call(
                UserServiceGrpc.getGetUserMethod(),
                GetUserRequest.newBuilder()
                        .setSerial(user.identity().ref().serial().toString())
                        .build());
    }

    PrekeyOffer offer(TestUser sender, TestUser recipient) {
        return service.call(
                PrekeyServiceGrpc.getGetPrekeyMethod(),
                GetPrekeyRequest.newBuilder()
                        .setSerial(recipient.kem().ref().serial().toString())
                        .build(),
                login(sender));
    }

    void send(TestUser sender, SealedEnvelope envelope) {
        service.call(
                ExchangeServiceGrpc.getCreateExchangeMethod(),
                CreateExchangeRequest.newBuilder()
                        .setEnvelope(envelope.signed())
                        .build(),
                login(sender));
    }
}

package io.pqtrust.kex.prekey;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.Outbox;
import io.pqtrust.pki.chain.ExchangeRules;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.Records;
import java.time.Clock;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Validates a user's batch of prekeys, and queues it for the ledger. */
@Component
final class PrekeySubmitter {
    private static final int MAX_ON_OFFER = 1024;

    private final Directory directory;
    private final PrekeyStore store;
    private final StockReader stocks;
    private final Outbox outbox;
    private final Clock clock;

    PrekeySubmitter(Directory directory, PrekeyStore store, StockReader stocks, Outbox outbox, Clock clock) {
        this.directory = directory;
        this.store = store;
        this.stocks = stocks;
        this.outbox = outbox;
        this.clock = clock;
    }

    /** A batch that is on the ledger already is a retry, and changes nothing. */
    void submit(SignedPrekeys batch, CallContext call) {
        ByteString recordId = Records.id(batch.toRecord());
        try {
            requireAcceptable(batch, call);
        } catch (ProblemException e) {
            if (store.held(Set.of(recordId)).isEmpty()) {
                throw e;
            }
            return;
        }
        queue(batch, call);
    }

    /** Queues a batch without checking it, and returns its record's id. */
    ByteString queue(SignedPrekeys batch, CallContext call) {
        ByteString recordId = outbox.add(batch.toRecord(), call);
        store.submitted(batch.holder(), recordId, call);
        return recordId;
    }

    private void requireAcceptable(SignedPrekeys batch, CallContext call) {
        var published = PrekeyChanges.none();
        published.prekeys.putAll(store.published(Set.copyOf(batch.ids())));
        new ExchangeRules(directory.current(call), published).prekeys(batch, clock.instant());
        if (batch.restocks()
                && !batch.content().getReplaces()
                && stocks.of(batch.holder()).oneTime(clock.instant()).size()
                                + batch.oneTime().size()
                        > MAX_ON_OFFER) {
            throw new ProblemException(
                    ProblemCode.TOO_LARGE,
                    "a KEM certificate may have " + MAX_ON_OFFER + " prekeys on offer; publish fewer, or replace them");
        }
    }
}

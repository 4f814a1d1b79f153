package io.pqtrust.kex.inbox;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kex.directory.UserResolver;
import io.pqtrust.kex.prekey.Stock;
import io.pqtrust.kex.prekey.StockReader;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.Outbox;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.ExchangeRules;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Validates a user's envelope, and queues it for the ledger. */
@Component
public final class EnvelopeSubmitter {
    /** A queued envelope, and its recipients' stocks of prekeys before it. */
    public record Submitted(Exchange summary, ByteString recordId, List<Stock> stocks) {}

    private final Directory directory;
    private final UserResolver users;
    private final StockReader stockReader;
    private final EnvelopeStore envelopes;
    private final Outbox outbox;
    private final Clock clock;

    EnvelopeSubmitter(
            Directory directory,
            UserResolver users,
            StockReader stockReader,
            EnvelopeStore envelopes,
            Outbox outbox,
            Clock clock) {
        this.directory = directory;
        this.users = users;
        this.stockReader = stockReader;
        this.envelopes = envelopes;
        this.outbox = outbox;
        this.clock = clock;
    }

    /**
     * Writes through the call's group commit. The same envelope under the same idempotency key is a retry, and writes
     * nothing.
     *
     * @param onlyToCurrent refuses an envelope that a new lookup of its recipients would improve
     */
    public Submitted submit(SealedEnvelope envelope, boolean onlyToCurrent, CallContext call) {
        Chain sender = directory.caller(call);
        if (!envelope.sender().equals(sender.leaf().ref())) {
            throw new ProblemException(
                    ProblemCode.NOT_A_PARTY,
                    "the envelope's sender is certificate " + envelope.sender().serial() + ", and you are logged in as "
                            + sender.certificate().serial());
        }
        var admitted = new EnvelopeStore.Admitted(envelope, Records.id(envelope.toRecord()), sender);
        List<Stock> stocks = stockReader.of(envelope);
        // Read after the stocks, so that a replay is reported as a duplicate and not as a spent prekey.
        Optional<EnvelopeStore.Stored> earlier = envelopes.find(envelope.id());
        if (earlier.isEmpty()) {
            new ExchangeRules(directory.current(call), stockReader.registry(stocks))
                    .envelope(envelope, clock.instant());
            for (Stock stock : stocks) {
                Chain kem = directory.validate(stock.holder(), call);
                call.algorithm(kem.certificate().publicKey().algorithm());
            }
            if (onlyToCurrent) {
                requireCurrent(envelope, stocks, Person.of(sender), call);
            }
            envelopes.addPending(admitted, call);
            outbox.add(envelope.toRecord(), call);
        } else if (!isRetry(admitted, earlier.get(), call)) {
            throw new ProblemException(
                    ProblemCode.ALREADY_EXISTS,
                    "envelope " + envelope.id() + " has been sent already, and nobody may overwrite it");
        }
        return new Submitted(admitted.summary(), admitted.recordId(), stocks);
    }

    private static boolean isRetry(EnvelopeStore.Admitted again, EnvelopeStore.Stored earlier, CallContext call) {
        return earlier.recordId().equals(again.recordId())
                && call.idempotencyKey().isPresent()
                && call.idempotencyKey().equals(earlier.idempotencyKey());
    }

    private void requireCurrent(SealedEnvelope envelope, List<Stock> stocks, Person sender, CallContext call) {
        Map<CertificateRef, Chain> current = new HashMap<>();
        stocks.stream()
                .map(stock -> Person.of(directory.identity(stock.holder(), call)))
                .distinct()
                .flatMap(user -> users.devices(user, call).stream())
                .forEach(kem -> current.put(kem.leaf().ref(), kem));
        Instant now = clock.instant();
        for (int i = 0; i < stocks.size(); i++) {
            Stock stock = stocks.get(i);
            if (current.remove(stock.holder()) == null) {
                throw changed(directory.chain(stock.holder(), call), "has later certificates");
            }
            if (envelope.content().getEntries(i).getFallback() && stock.hasOneTimeFor(sender, now)) {
                throw changed(directory.chain(stock.holder(), call), "has one-time prekeys again");
            }
        }
        // A sender leaves out a device that has no prekey.
        for (Chain kem : current.values()) {
            if (stockReader.of(kem.leaf().ref()).hasPrekeyFor(sender, now)) {
                throw changed(kem, "is a recipient's device that the envelope leaves out");
            }
        }
    }

    private static ProblemException changed(Chain kem, String how) {
        return new ProblemException(
                ProblemCode.RECIPIENT_CHANGED,
                "the holder of " + kem.certificate() + " " + how + "; look the user up again, and send a new key");
    }
}

package io.pqtrust.kex.prekey;

import com.google.protobuf.ByteString;
import io.pqtrust.api.kex.v1.FallbackPrekey;
import io.pqtrust.api.kex.v1.PrekeyStock;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Device;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.record.CertificateRef;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Describes a KEM certificate's stock of prekeys to its holder. */
@Component
public final class StockReports {
    private final StockReader stocks;
    private final PrekeyStore store;
    private final FallbackPrekeyStore fallbacks;
    private final HostedPrekeyStore hosted;
    private final HostedUsers hostedUsers;
    private final Clock clock;

    StockReports(
            StockReader stocks,
            PrekeyStore store,
            FallbackPrekeyStore fallbacks,
            HostedPrekeyStore hosted,
            HostedUsers hostedUsers,
            Clock clock) {
        this.stocks = stocks;
        this.store = store;
        this.fallbacks = fallbacks;
        this.hosted = hosted;
        this.hostedUsers = hostedUsers;
        this.clock = clock;
    }

    /** Whether the holder should top up after this envelope, and has no batch under way. */
    public boolean isLow(CertificateRef holder, EnvelopeId after) {
        return stocks.isLow(holder, after) && !store.isPending(holder);
    }

    /** The last batch's anchor must have been read first: once it says anchored, what is read here includes that batch. */
    PrekeyStock report(Chain kem, Optional<Anchor> last, List<PrekeyId> asked, CallContext call) {
        var report = PrekeyStock.newBuilder();
        last.ifPresent(report::setAnchor);
        Stock stock = stocks.of(kem.leaf().ref());
        Chain identity = kem.identity().orElse(kem);
        Function<PrekeyId, Optional<FallbackPrekey>> describe = id ->
                fallbacks.describe(id, Device.of(identity).toString(), call).map(this::withHostedKey);
        stock.share().ifPresent(report::setShare);
        stock.fallback(clock.instant()).map(Stock.Entry::id).flatMap(describe).ifPresent(report::setFallback);
        asked.forEach(id -> describe.apply(id).ifPresent(report::addFallbacks));
        return report.addAllAvailable(stock.oneTime(clock.instant()).stream()
                        .map(entry -> entry.id().bytes())
                        .sorted(ByteString.unsignedLexicographicalComparator())
                        .toList())
                .setMostSpent(stock.mostSpent())
                .setHosted(hostedUsers.hosts(identity.leaf().ref()))
                .build();
    }

    /** So that a wallet opens what was sent to its user's deposit, even once that is withdrawn. */
    private FallbackPrekey withHostedKey(FallbackPrekey prekey) {
        return prekey.toBuilder()
                .setWrappedKey(hosted.wrapped(new PrekeyId(prekey.getId())).orElse(ByteString.EMPTY))
                .build();
    }
}

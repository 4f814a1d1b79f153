package io.pqtrust.kex.prekey;

import com.google.protobuf.ByteString;
import io.pqtrust.api.kex.v1.FallbackPrekey;
import io.pqtrust.api.kex.v1.PrekeyStock;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.record.CertificateRef;
import java.util.List;
import org.springframework.stereotype.Component;

/** Describes a KEM certificate's stock of prekeys to its holder. */
@Component
final class PrekeyStockReader {
    private final CurrentRules rules;
    private final PrekeyStore store;
    private final FallbackPrekeyStore fallbacks;
    private final HostedPrekeyStore hosted;
    private final HostedUsers hostedUsers;
    private final Anchors anchors;

    PrekeyStockReader(
            CurrentRules rules,
            PrekeyStore store,
            FallbackPrekeyStore fallbacks,
            HostedPrekeyStore hosted,
            HostedUsers hostedUsers,
            Anchors anchors) {
        this.rules = rules;
        this.store = store;
        this.fallbacks = fallbacks;
        this.hosted = hosted;
        this.hostedUsers = hostedUsers;
        this.anchors = anchors;
    }

    PrekeyStock read(CertificateRef holder, List<PrekeyId> asked, CallContext call) {
        Chain identity = rules.get(call).identity(holder);
        Person owner = Person.of(identity);
        var stock = PrekeyStock.newBuilder();
        // The anchor is read first: once it says anchored, what is read after it includes that batch.
        store.lastSubmitted(holder).map(anchors::of).ifPresent(stock::setAnchor);
        store.share(holder).ifPresent(stock::setShare);
        fallbacks.onOffer(holder, owner, call).map(this::withHostedKey).ifPresent(stock::setFallback);
        for (PrekeyId id : asked) {
            fallbacks
                    .describe(id, owner.toString(), call)
                    .map(this::withHostedKey)
                    .ifPresent(stock::addFallbacks);
        }
        return stock.addAllAvailable(store.onOffer(holder))
                .setMostSpent(store.mostSpent(holder))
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

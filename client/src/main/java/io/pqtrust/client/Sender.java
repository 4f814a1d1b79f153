package io.pqtrust.client;

import com.google.common.cache.CacheBuilder;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.CreateExchangeRequest;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.kex.v1.GetExchangeRequest;
import io.pqtrust.api.kex.v1.PrekeyOffer;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.client.internal.AnchorWaiter;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.prekeys.PrekeyOffers;
import io.pqtrust.client.internal.prekeys.PrekeyOffers.Offer;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.client.internal.transport.UserConnection;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.envelope.EnvelopeDraft;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends a new key, and another if the first loses the race for a prekey. The answer to one envelope brings a prekey for
 * the next, so a recipient whose evidence is still fresh needs no lookup. kex-service then refuses the envelope if the
 * recipient has been revoked or has renewed since, and the sender starts again with a lookup.
 */
final class Sender {
    static final int ATTEMPTS = 8;
    private static final int MAX_REMEMBERED = 256;

    private final UnlockedWallet user;
    private final Registration identity;
    private final UserConnection kex;
    private final Settings settings;
    private final ConcurrentMap<Directory.Target, Recipient> remembered = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(MAX_REMEMBERED)
            .<Directory.Target, Recipient>build()
            .asMap();

    /** What is remembered of someone who was sent to. */
    private static final class Recipient {
        final PrekeyOffers offers;
        final AtomicInteger lookups = new AtomicInteger();
        volatile Directory.@Nullable Certificates certificates;

        Recipient(PrekeyOffers offers) {
            this.offers = offers;
        }
    }

    /** One recipient of one envelope. */
    private record Entry(Recipient recipient, VerifiedUser peer, Optional<Offer> offer, boolean lookedUp) {}

    Sender(UnlockedWallet user, UserConnection kex, Settings settings) {
        this.user = user;
        this.identity = user.wallet().identity().registration();
        this.kex = kex;
        this.settings = settings;
    }

    /** Each attempt after the first looks the recipients up, which also explains a rejection that was no race. */
    SharedKey send(Directory directory, List<Directory.Target> targets, SendOptions options) {
        for (int attempt = 1; ; attempt++) {
            List<Entry> taken = new ArrayList<>();
            try {
                for (Directory.Target target : targets.stream().distinct().toList()) {
                    taken.add(entry(
                            directory,
                            target,
                            attempt == 1,
                            settings.clock().instant().plus(options.lifetime)));
                }
                List<Entry> entries = distinct(taken);
                Secret key = Secret.random();
                SealedEnvelope envelope = RefusedException.checking(() -> seal(entries, key, options));
                try {
                    Exchange anchored = anchor(envelope, entries);
                    return new SharedKey(
                            envelope,
                            key,
                            options.context,
                            entries.stream().map(Entry::peer).toList(),
                            anchored.getAnchor());
                } catch (RefusedException e) {
                    entries.forEach(entry -> entry.recipient.offers.forgetSpare());
                    if (!mayPass(e, entries) || attempt == ATTEMPTS) {
                        throw e;
                    }
                }
            } finally {
                taken.forEach(entry -> entry.offer.ifPresent(entry.recipient.offers::release));
            }
        }
    }

    private static boolean mayPass(RefusedException refusal, List<Entry> entries) {
        return refusal.is(ProblemCode.PREKEY_SPENT)
                || (!refusal.isInDoubt() && !entries.stream().allMatch(Entry::lookedUp))
                || (refusal.code().equals(RefusedException.REJECTED)
                        && entries.stream().anyMatch(entry -> entry.offer.isPresent()));
    }

    private Entry entry(Directory directory, Directory.Target target, boolean mayRecall, Instant neededUntil) {
        Recipient recipient = remembered.computeIfAbsent(
                target, first -> new Recipient(new PrekeyOffers(settings.trust().batches())));
        Optional<VerifiedUser> known =
                Optional.ofNullable(mayRecall ? recipient.certificates : null).flatMap(directory::recall);
        if (known.isPresent()) {
            Optional<Offer> spare =
                    recipient.offers.take(known.get().recipient().ref());
            if (spare.isPresent() && !spare.get().expiresAt().isBefore(neededUntil)) {
                return new Entry(recipient, known.get(), spare, false);
            }
            spare.ifPresent(recipient.offers::release);
        }
        recipient.offers.forgetSpare();
        recipient.lookups.incrementAndGet();
        try {
            return lookUp(directory, target, recipient);
        } finally {
            recipient.lookups.decrementAndGet();
        }
    }

    /** Asks again if all that was offered has been taken by other threads, or came in a batch that is no longer held. */
    private static Entry lookUp(Directory directory, Directory.Target target, Recipient recipient) {
        PrekeyOffers offers = recipient.offers;
        for (int attempt = 1; ; attempt++) {
            Directory.Found found = directory.lookUp(
                    target,
                    request -> request.setPrekeys(Math.min(recipient.lookups.get(), PrekeyOffers.MAX_HELD))
                            .addAllKnown(offers.batchHashes())
                            .addAllHeldPrekeys(offers.heldIds()));
            VerifiedUser peer = found.user();
            CertificateRef kem = peer.recipient().ref();
            // The identity that was named must stay good too, and an envelope to its renewal would not show the service
            // which that is.
            recipient.certificates =
                    target.identity().matches(peer.ref()) ? new Directory.Certificates(peer.ref(), kem.serial()) : null;
            List<PrekeyOffer> offered = found.answer().getPrekeysList();
            Optional<Offer> offer =
                    offers.keepAndTake(RefusedException.checking(() -> offers.verify(peer, kem, offered)), kem);
            if (offer.isPresent() || offered.isEmpty()) {
                return new Entry(recipient, peer, offer, true);
            }
            if (attempt == ATTEMPTS) {
                throw new RefusedException(
                        ProblemCode.PREKEY_SPENT,
                        "the service offered no prekey of " + peer + " that is free, in " + attempt
                                + " lookups; send again");
            }
        }
    }

    private static List<Entry> distinct(List<Entry> entries) {
        Map<CertificateRef, Entry> distinct = new LinkedHashMap<>();
        entries.forEach(entry -> distinct.putIfAbsent(entry.peer.recipient().ref(), entry));
        return List.copyOf(distinct.values());
    }

    private SealedEnvelope seal(List<Entry> entries, Secret key, SendOptions options) {
        Instant now = settings.clock().instant();
        var draft = new EnvelopeDraft(
                entries.get(0).peer.consortium(), identity, key, options.context, now, options.lifetime);
        for (Entry entry : entries) {
            if (entry.offer.isEmpty() && options.forwardSecrecyRequired) {
                throw new RefusedException(
                        ProblemCode.NO_PREKEY,
                        entry.peer
                                + " has no prekey, so nothing was sent: the key would have no forward secrecy. That user publishes prekeys by logging in, unless they were withdrawn");
            }
            if (entry.offer.isPresent() && entry.offer.get().expiresAt().isBefore(now.plus(options.lifetime))) {
                throw new RefusedException(
                        ProblemCode.UNTRUSTED,
                        "the service offered a prekey of " + entry.peer + " that lasts only until "
                                + entry.offer.get().expiresAt());
            }
            draft.add(entry.peer.recipient(), entry.offer.map(Offer::prekey));
        }
        return draft.sign(user.identityKey());
    }

    private Exchange anchor(SealedEnvelope envelope, List<Entry> entries) {
        var waiter = new AnchorWaiter(settings.timeouts());
        var request = CreateExchangeRequest.newBuilder()
                .setEnvelope(envelope.signed())
                .setWaitMillis(waiter.firstWaitMillis())
                .setBrief(true)
                .setRequireCurrent(!entries.stream().allMatch(Entry::lookedUp));
        // For a group, the next prekeys would each bring a batch that may never be needed.
        Entry first = entries.get(0);
        if (entries.size() == 1) {
            request.setNextPrekeys(true)
                    .addAllKnown(first.recipient.offers.batchHashes())
                    .addAllHeldPrekeys(first.recipient.offers.heldIds());
        }
        long began = System.nanoTime();
        String idempotencyKey = Connection.newIdempotencyKey();
        Supplier<Exchange> create =
                () -> kex.call(ExchangeServiceGrpc.getCreateExchangeMethod(), request.build(), idempotencyKey);
        Exchange created;
        try {
            created = create.get();
        } catch (UnreachableException e) {
            if (!e.isInDoubt() || e.getCause() == null) {
                throw e;
            }
            // The connection broke, perhaps while the service held the call. The wait outlasts its restart.
            return waiter.resume(
                    "envelope",
                    envelope.id(),
                    began,
                    Exchange.getDefaultInstance(),
                    wait -> create.get(),
                    Exchange::getAnchor);
        }
        if (request.getNextPrekeys()) {
            keep(first, created.getNextPrekeysList());
        }
        return waiter.resume(
                "envelope", envelope.id(), began, created, wait -> fetch(envelope, wait), Exchange::getAnchor);
    }

    /** A bad offer for a later envelope must not fail this one. The lookup that it then needs reports it. */
    private static void keep(Entry entry, List<PrekeyOffer> next) {
        PrekeyOffers offers = entry.recipient.offers;
        try {
            offers.keep(RefusedException.checking(() -> offers.verify(
                    entry.peer,
                    entry.peer.recipient().ref(),
                    next.stream().filter(PrekeyOffer::hasId).toList())));
        } catch (RefusedException badOffer) {
            offers.forgetSpare();
        }
    }

    private Exchange fetch(SealedEnvelope envelope, int waitMillis) {
        Exchange exchange = kex.call(
                ExchangeServiceGrpc.getGetExchangeMethod(),
                GetExchangeRequest.newBuilder()
                        .setId(envelope.id().toString())
                        .setWaitMillis(waitMillis)
                        .build());
        if (exchange.getAnchor().getState() == AnchorState.ANCHOR_STATE_ANCHORED
                && !exchange.getEnvelope().getPayload().equals(envelope.signed().getPayload())) {
            throw new RefusedException(
                    ProblemCode.ALREADY_EXISTS,
                    "another envelope took the id " + envelope.id() + " on the ledger; send again");
        }
        return exchange;
    }
}

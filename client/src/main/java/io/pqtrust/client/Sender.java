package io.pqtrust.client;

import com.google.common.cache.CacheBuilder;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.CreateExchangeRequest;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.kex.v1.GetExchangeRequest;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.client.KnownRecipient.Addressee;
import io.pqtrust.client.internal.AnchorWaiter;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.prekeys.PrekeyOffers;
import io.pqtrust.client.internal.prekeys.PrekeyOffers.Offer;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.client.internal.transport.UserConnection;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.EnvelopeDraft;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Supplier;

/**
 * Sends a new key, and another if the first loses the race for a prekey. The answer to one envelope brings a prekey for
 * the next, so a recipient whose evidence is still fresh needs no lookup. kex-service then refuses the envelope if the
 * recipient has been revoked, has renewed or has other devices since, and the sender starts again with a lookup.
 */
final class Sender {
    static final int ATTEMPTS = 8;
    private static final int MAX_REMEMBERED = 256;

    private final UnlockedWallet user;
    private final Registration identity;
    private final UserConnection kex;
    private final Settings settings;
    private final ConcurrentMap<Directory.Target, KnownRecipient> remembered = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(MAX_REMEMBERED)
            .<Directory.Target, KnownRecipient>build()
            .asMap();

    /** One device that an envelope has an entry for. */
    private record Entry(Addressee addressee, VerifiedUser device, Optional<Offer> offer) {}

    Sender(UnlockedWallet user, UserConnection kex, Settings settings) {
        this.user = user;
        this.identity = user.wallet().identity().registration();
        this.kex = kex;
        this.settings = settings;
    }

    /** Each attempt after the first looks the recipients up, which also explains a rejection that was no race. */
    SharedKey send(Directory directory, List<Directory.Target> targets, SendOptions options) {
        List<KnownRecipient> recipients = targets.stream()
                .distinct()
                .map(target -> remembered.computeIfAbsent(
                        target,
                        first -> new KnownRecipient(
                                target, new PrekeyOffers(settings.trust().batches()))))
                .toList();
        for (int attempt = 1; ; attempt++) {
            List<Addressee> taken = new ArrayList<>();
            try {
                Instant neededUntil = settings.clock().instant().plus(options.lifetime);
                for (KnownRecipient recipient : recipients) {
                    Optional<Addressee> recalled =
                            attempt == 1 ? recipient.recall(directory, neededUntil) : Optional.empty();
                    taken.add(recalled.orElseGet(() -> recipient.lookUp(directory)));
                }
                List<Entry> entries = entries(taken, options);
                Secret key = Secret.random();
                SealedEnvelope envelope = RefusedException.checking(() -> seal(entries, key, options));
                try {
                    Exchange anchored = anchor(envelope, entries);
                    return new SharedKey(envelope, key, options.context, peers(taken), anchored.getAnchor());
                } catch (RefusedException e) {
                    recipients.forEach(recipient -> recipient.offers.forgetSpare());
                    if (!mayPass(e, entries) || attempt == ATTEMPTS) {
                        throw e;
                    }
                }
            } finally {
                taken.forEach(Addressee::release);
            }
        }
    }

    private static boolean mayPass(RefusedException refusal, List<Entry> entries) {
        return refusal.is(ProblemCode.PREKEY_SPENT)
                || (!refusal.isInDoubt() && isAnyRecalled(entries))
                || (refusal.code().equals(RefusedException.REJECTED)
                        && entries.stream().anyMatch(entry -> entry.offer.isPresent()))
                // A device may have been removed since the lookup, and its user has others.
                || ((refusal.is(ProblemCode.CERTIFICATE_REVOKED) || refusal.is(ProblemCode.CERTIFICATE_HELD))
                        && entries.stream()
                                .anyMatch(entry ->
                                        entry.addressee.user().devices().size() > 1));
    }

    private static boolean isAnyRecalled(List<Entry> entries) {
        return entries.stream().anyMatch(entry -> !entry.addressee.lookedUp());
    }

    /**
     * Each device once, and each user's together. A device without a prekey would cost everyone the key's forward secrecy,
     * so it is left out unless the sender does without that.
     */
    private static List<Entry> entries(List<Addressee> addressees, SendOptions options) {
        Map<Person, Map<CertificateRef, Entry>> users = new LinkedHashMap<>();
        for (Addressee addressee : addressees) {
            List<Entry> own = addressee.devices().stream()
                    .filter(device -> device.offer().isPresent() || !options.forwardSecrecyRequired)
                    .map(device -> new Entry(addressee, device.holder(), device.offer()))
                    .toList();
            if (own.isEmpty()) {
                throw new RefusedException(
                        ProblemCode.NO_PREKEY,
                        addressee.user()
                                + " has no prekey, so nothing was sent: the key would have no forward secrecy. That user publishes prekeys by logging in, unless they were withdrawn");
            }
            own.forEach(entry -> users.computeIfAbsent(entry.device.person(), first -> new LinkedHashMap<>())
                    .putIfAbsent(entry.device.recipient().ref(), entry));
        }
        return users.values().stream().flatMap(own -> own.values().stream()).toList();
    }

    private static List<VerifiedUser> peers(List<Addressee> addressees) {
        Map<Person, VerifiedUser> users = new LinkedHashMap<>();
        addressees.forEach(addressee -> users.putIfAbsent(addressee.user().person(), addressee.user()));
        return List.copyOf(users.values());
    }

    private SealedEnvelope seal(List<Entry> entries, Secret key, SendOptions options) {
        Instant now = settings.clock().instant();
        var draft = new EnvelopeDraft(
                entries.get(0).device.consortium(), identity, key, options.context, now, options.lifetime);
        Set<Person> users = new HashSet<>();
        for (Entry entry : entries) {
            if (entry.offer.isPresent() && entry.offer.get().expiresAt().isBefore(now.plus(options.lifetime))) {
                throw new RefusedException(
                        ProblemCode.UNTRUSTED,
                        "the service offered a prekey of " + entry.device + " that lasts only until "
                                + entry.offer.get().expiresAt());
            }
            draft.add(entry.device.recipient(), entry.offer.map(Offer::prekey), !users.add(entry.device.person()));
        }
        return draft.sign(user.identityKey());
    }

    private Exchange anchor(SealedEnvelope envelope, List<Entry> entries) {
        var waiter = new AnchorWaiter(settings.timeouts());
        var request = CreateExchangeRequest.newBuilder()
                .setEnvelope(envelope.signed())
                .setWaitMillis(waiter.firstWaitMillis())
                .setBrief(true)
                .setRequireCurrent(isAnyRecalled(entries));
        // For a group, the next prekeys would each bring a batch that may never be needed.
        KnownRecipient first = entries.get(0).addressee.recipient();
        if (entries.stream().allMatch(entry -> entry.addressee.recipient().equals(first))) {
            request.setNextPrekeys(true)
                    .addAllKnown(first.offers.batchHashes())
                    .addAllHeldPrekeys(first.offers.heldIds());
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
            for (int i = 0; i < Math.min(entries.size(), created.getNextPrekeysCount()); i++) {
                first.keep(entries.get(i).device, created.getNextPrekeys(i));
            }
        }
        return waiter.resume(
                "envelope", envelope.id(), began, created, wait -> fetch(envelope, wait), Exchange::getAnchor);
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

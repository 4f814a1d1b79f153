package io.pqtrust.client;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.PrekeyOffer;
import io.pqtrust.client.internal.prekeys.PrekeyOffers;
import io.pqtrust.client.internal.prekeys.PrekeyOffers.Offer;
import io.pqtrust.pki.record.CertificateRef;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** What a sender remembers of one user, so that the next envelope needs no lookup: the devices, and prekeys for them. */
final class KnownRecipient {
    /** One device, with the prekey that has been taken for it if it has any. */
    record Device(VerifiedUser holder, Optional<Offer> offer) {}

    /** The user's devices for one envelope. Their prekeys are in use until {@link #release}. */
    record Addressee(KnownRecipient recipient, VerifiedUser user, List<Device> devices, boolean lookedUp) {
        void release() {
            recipient.release(devices);
        }
    }

    /** A device, and the prekey that its last lookup gave. */
    private record Remembered(Directory.Certificates certificates, Optional<Offer> offer) {}

    final PrekeyOffers offers;

    private final Directory.Target target;
    private final AtomicInteger lookups = new AtomicInteger();
    private volatile List<Remembered> remembered = List.of();

    KnownRecipient(Directory.Target target, PrekeyOffers offers) {
        this.target = target;
        this.offers = offers;
    }

    /** Makes no call. Empty unless the evidence for every device is still fresh, and a prekey for each is at hand. */
    Optional<Addressee> recall(Directory directory, Instant neededUntil) {
        List<Remembered> known = remembered;
        List<Device> devices = new ArrayList<>();
        for (Remembered device : known) {
            Optional<VerifiedUser> holder = directory.recall(device.certificates);
            if (holder.isEmpty()) {
                break;
            }
            // A device that is seldom used runs on its fallback prekey, and must not cost the others a lookup each
            // time.
            Optional<Offer> offer = offers.take(holder.get().recipient().ref())
                    .or(() -> device.offer.filter(
                            last -> known.size() > 1 && last.prekey().fallback()));
            if (offer.map(taken -> taken.expiresAt().isBefore(neededUntil)).orElse(device.offer.isPresent())) {
                offer.ifPresent(offers::release);
                break;
            }
            devices.add(new Device(holder.get(), offer));
        }
        if (devices.size() < known.size() || devices.stream().allMatch(device -> device.offer.isEmpty())) {
            release(devices);
            return Optional.empty();
        }
        return Optional.of(new Addressee(
                this, new VerifiedUser(devices.stream().map(Device::holder).toList()), devices, false));
    }

    /** Asks again if all that was offered has been taken by other threads, or came in a batch that is no longer held. */
    Addressee lookUp(Directory directory) {
        offers.forgetSpare();
        lookups.incrementAndGet();
        try {
            for (int attempt = 1; attempt <= Sender.ATTEMPTS; attempt++) {
                Optional<Addressee> found = lookUpOnce(directory);
                if (found.isPresent()) {
                    return found.get();
                }
            }
            throw new RefusedException(
                    ProblemCode.PREKEY_SPENT,
                    "the service offered no prekey of the holder of " + target.identity() + " that is free, in "
                            + Sender.ATTEMPTS + " lookups; send again");
        } finally {
            lookups.decrementAndGet();
        }
    }

    private Optional<Addressee> lookUpOnce(Directory directory) {
        Directory.Found found = directory.lookUp(
                target,
                true,
                remembered.stream()
                        .map(device -> device.certificates.identity().serial())
                        .toList(),
                request -> request.setPrekeys(Math.min(lookups.get(), PrekeyOffers.MAX_HELD))
                        .addAllKnown(offers.batchHashes())
                        .addAllHeldPrekeys(offers.heldIds()));
        found.user().requireKem();
        List<Directory.Answered> answers = found.devices();
        // All are verified before any is taken, so that a bad offer leaves none in use.
        List<List<Offer>> verified = answers.stream()
                .map(answered -> verify(answered.device(), answered.answer().getPrekeysList()))
                .toList();
        List<Device> devices = new ArrayList<>();
        for (int i = 0; i < answers.size(); i++) {
            VerifiedUser holder = answers.get(i).device();
            Optional<Offer> offer =
                    offers.keepAndTake(verified.get(i), holder.recipient().ref());
            if (offer.isEmpty() && answers.get(i).answer().getPrekeysCount() > 0) {
                release(devices);
                return Optional.empty();
            }
            devices.add(new Device(holder, offer));
        }
        remembered =
                found.exact() ? devices.stream().map(KnownRecipient::remember).toList() : List.of();
        return Optional.of(new Addressee(this, found.user(), devices, true));
    }

    /** A bad offer for a later envelope must not fail this one. The lookup that it then needs reports it. */
    void keep(VerifiedUser device, PrekeyOffer next) {
        try {
            offers.keep(verify(device, next.hasId() ? List.of(next) : List.of()));
        } catch (RefusedException badOffer) {
            offers.forgetSpare();
        }
    }

    private List<Offer> verify(VerifiedUser device, List<PrekeyOffer> offered) {
        CertificateRef kem = device.recipient().ref();
        return RefusedException.checking(() -> offers.verify(device, kem, offered));
    }

    private static Remembered remember(Device device) {
        return new Remembered(
                new Directory.Certificates(
                        device.holder.ref(), device.holder.recipient().ref().serial()),
                device.offer);
    }

    private void release(List<Device> devices) {
        devices.forEach(device -> device.offer.ifPresent(offers::release));
    }
}

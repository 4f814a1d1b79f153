package io.pqtrust.kex.inbox;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.kex.v1.DeliveryState;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeDevice;
import io.pqtrust.api.kex.v1.ExchangeRecipient;
import io.pqtrust.kex.directory.PastSigners;
import io.pqtrust.kex.directory.UserResolver;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.Device;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.EnvelopeId;
import java.time.Clock;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/**
 * Says what has become of an envelope at each of its recipients' devices. It rests on the ledger's records alone, so a
 * sender at any member gets the same answer.
 */
@Component
public final class DeliveryReports {
    /** A user needs the key on one device, so the device that has got furthest speaks for the user. */
    private static final Comparator<ExchangeDevice> FURTHEST_FIRST =
            Comparator.comparingInt(device -> switch (device.getState()) {
                case DELIVERY_STATE_CONFIRMED -> 0;
                case DELIVERY_STATE_WAITING -> 1;
                default -> 2;
            });

    private final InboxStore inboxes;
    private final UserResolver users;
    private final PastSigners signers;
    private final Clock clock;

    DeliveryReports(InboxStore inboxes, UserResolver users, PastSigners signers, Clock clock) {
        this.inboxes = inboxes;
        this.users = users;
        this.signers = signers;
        this.clock = clock;
    }

    /** Adds the recipients to the summaries of envelopes that this user sent. */
    public List<Exchange> withRecipients(Person sender, List<Exchange> summaries, CallContext call) {
        Map<String, List<InboxStore.Slot>> slots =
                inboxes.slots(summaries.stream().map(Exchange::getId).toList());
        var report = new Report(sender, call);
        return summaries.stream()
                .map(summary -> summary.toBuilder()
                        .addAllRecipients(report.recipients(summary, slots.getOrDefault(summary.getId(), List.of())))
                        .build())
                .toList();
    }

    List<InboxStore.Slot> slots(EnvelopeId id) {
        return inboxes.slots(List.of(id.toString())).getOrDefault(id.toString(), List.of());
    }

    List<ExchangeRecipient> recipients(Person sender, Exchange summary, List<InboxStore.Slot> slots, CallContext call) {
        return new Report(sender, call).recipients(summary, slots);
    }

    /** Judges each device once, however many of a sender's envelopes are for it. */
    private final class Report {
        private final Person sender;
        private final CallContext call;
        private final Map<Device, Boolean> gone = new HashMap<>();

        Report(Person sender, CallContext call) {
            this.sender = sender;
            this.call = call;
        }

        List<ExchangeRecipient> recipients(Exchange summary, List<InboxStore.Slot> slots) {
            DeliveryState unopened =
                    slots.stream().allMatch(slot -> slot.confirmation().isPresent())
                            ? DeliveryState.DELIVERY_STATE_CONFIRMED
                            : stateOfEnvelope(summary);
            return slots.stream()
                    .collect(Collectors.groupingBy(
                            slot -> slot.device().person(), LinkedHashMap::new, Collectors.toList()))
                    .values()
                    .stream()
                    .map(own -> recipient(own, unopened))
                    .toList();
        }

        private ExchangeRecipient recipient(List<InboxStore.Slot> slots, DeliveryState unopened) {
            List<ExchangeDevice> devices =
                    slots.stream().map(slot -> device(slot, unopened)).toList();
            ExchangeDevice furthest = devices.stream().min(FURTHEST_FIRST).orElseThrow();
            var recipient = ExchangeRecipient.newBuilder()
                    .setSerial(slots.getFirst().serial())
                    .setSubject(slots.getFirst().subject())
                    .setState(furthest.getState())
                    .addAllDevices(devices);
            if (furthest.hasConfirmation()) {
                recipient.setConfirmation(furthest.getConfirmation());
            }
            return recipient.build();
        }

        private ExchangeDevice device(InboxStore.Slot slot, DeliveryState unopened) {
            var device = ExchangeDevice.newBuilder()
                    .setSerial(slot.serial())
                    .setDeviceId(slot.device().id().map(UUID::toString).orElse(""))
                    .setState(state(slot, unopened));
            slot.confirmation().ifPresent(device::setConfirmation);
            return device.build();
        }

        private DeliveryState state(InboxStore.Slot slot, DeliveryState unopened) {
            if (slot.confirmation().isPresent()) {
                return DeliveryState.DELIVERY_STATE_CONFIRMED;
            }
            if (unopened != DeliveryState.DELIVERY_STATE_WAITING) {
                return unopened;
            }
            if (gone.computeIfAbsent(slot.device(), this::isGone)) {
                return DeliveryState.DELIVERY_STATE_DEVICE_GONE;
            }
            return slot.prekeyLost() ? DeliveryState.DELIVERY_STATE_PREKEYS_LOST : unopened;
        }

        /** What holds for every device that has not confirmed it. */
        private DeliveryState stateOfEnvelope(Exchange summary) {
            if (!clock.instant().isBefore(Timestamps.toInstant(summary.getExpiresAt()))) {
                return DeliveryState.DELIVERY_STATE_EXPIRED;
            }
            return isSignerRevoked(summary)
                    ? DeliveryState.DELIVERY_STATE_SENDER_REVOKED
                    : DeliveryState.DELIVERY_STATE_WAITING;
        }

        private boolean isSignerRevoked(Exchange summary) {
            return users.identitiesOf(sender, call).stream()
                    .filter(identity ->
                            identity.certificate().serial().toString().equals(summary.getSender()))
                    .filter(signer -> users.hasEnded(signer, call))
                    .flatMap(signer -> Problems.refusal(
                            () -> signers.evidence(signer.leaf().ref(), Timestamps.toInstant(summary.getTime()), call))
                            .stream())
                    .anyMatch(refusal -> refusal.is(ProblemCode.CERTIFICATE_REVOKED));
        }

        private boolean isGone(Device device) {
            return users.identitiesOf(device.person(), call).stream()
                    .filter(identity -> Device.of(identity).equals(device))
                    .allMatch(identity -> users.hasEnded(identity, call));
        }
    }
}

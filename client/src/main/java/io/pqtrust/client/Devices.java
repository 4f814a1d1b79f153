package io.pqtrust.client;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.api.ca.v1.RemoveDeviceResponse;
import io.pqtrust.api.ca.v1.UserDevice;
import io.pqtrust.client.ca.Certificates;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.confidential.ContractConnection;
import io.pqtrust.client.internal.enrollment.DeviceCalls;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.pki.record.CodeText;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * A user's devices, as one of them manages them. Each has its own wallet and keys under the same user id, and a sender
 * reaches them all. No call needs a token.
 */
public final class Devices {
    private static final int MAX_HANDOVER_BYTES = 1 << 20;

    private final Connection ca;
    private final ContractConnection contracts;
    private final Settings settings;
    private final Session user;

    Devices(Connection ca, ContractConnection contracts, Settings settings, Session user) {
        this.ca = ca;
        this.contracts = contracts;
        this.settings = settings;
        this.user = user;
    }

    /**
     * Makes a code for {@link PqTrust#enroll} on the new device. It works once, for ten minutes, and only while this
     * device is neither revoked nor held. The new device's certificates end when this one's do. It gets the
     * keys of the user's vault records, which takes a call to ledger-adapter for each.
     */
    public Invitation invite() {
        user.renewalCheck.run();
        DeviceCalls calls = calls();
        CodeText code = calls.newCode();
        List<String> warnings = new ArrayList<>();
        byte[] attachment =
                new VaultInviter(contracts, user, code.deviceId()).invite(MAX_HANDOVER_BYTES, warnings::add);
        EnrollmentCode stored = calls.invite(code, attachment);
        return new Invitation(
                stored.getId(),
                code.revealToBearer(),
                code.deviceId(),
                Timestamps.toInstant(stored.getExpiresAt()),
                List.copyOf(warnings));
    }

    /** The devices that are good or on hold, oldest first. */
    public List<UserDevice> list() {
        return calls().list();
    }

    /**
     * Retires the device that has this certificate, and returns once that is anchored. What it has signed stays good, and
     * so do the devices that it invited.
     */
    public RemoveDeviceResponse remove(Serial device) {
        Arguments.required(device, "device");
        return remove(device, false);
    }

    /**
     * The same for a device that someone else may have. Nothing that it signed is believed any more. The devices that it
     * invited, and theirs, are put on hold until an operator releases them, even if this is one of them.
     */
    public RemoveDeviceResponse removeCompromised(Serial device) {
        Arguments.required(device, "device");
        return remove(device, true);
    }

    private RemoveDeviceResponse remove(Serial device, boolean compromised) {
        // A device that removes itself can sign nothing afterwards.
        Certificate self = user.wallet().identity().certificate();
        boolean itself = self.serial().equals(device);
        if (itself) {
            self.deviceId().ifPresent(this::withdrawInvitationKey);
        }
        RemoveDeviceResponse answer = calls().remove(device, compromised);
        if (!itself && answer.getRemoved().hasDeviceId()) {
            withdrawInvitationKey(UUID.fromString(answer.getRemoved().getDeviceId()));
        }
        new Certificates(ca, settings)
                .awaitRevocation(Serial.parse(answer.getRemoved().getSerial()));
        return answer;
    }

    private void withdrawInvitationKey(UUID device) {
        new VaultInviter(contracts, user, device).withdraw();
    }

    private DeviceCalls calls() {
        return new DeviceCalls(ca, user.user(), settings.clock());
    }
}

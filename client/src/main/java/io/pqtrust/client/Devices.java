package io.pqtrust.client;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.api.ca.v1.RemoveDeviceResponse;
import io.pqtrust.api.ca.v1.UserDevice;
import io.pqtrust.client.ca.Certificates;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.enrollment.DeviceCalls;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.pki.record.CodeText;
import io.pqtrust.pki.x509.Serial;
import java.util.List;

/**
 * A user's devices, as one of them manages them. Each has its own wallet and keys under the same user id, and a sender
 * reaches them all. No call needs a token.
 */
public final class Devices {
    private final Connection ca;
    private final Settings settings;
    private final Session user;

    Devices(Connection ca, Settings settings, Session user) {
        this.ca = ca;
        this.settings = settings;
        this.user = user;
    }

    /**
     * Makes a code for {@link PqTrust#enroll} on the new device. It works once, for ten minutes, and only while this
     * device is neither revoked nor held. The new device's certificates end when this one's do.
     */
    public Invitation invite() {
        user.renewalCheck.run();
        DeviceCalls calls = calls();
        CodeText code = calls.newCode();
        byte[] attachment = new byte[0];
        List<String> warnings = List.of();
        EnrollmentCode stored = calls.invite(code, attachment);
        return new Invitation(
                stored.getId(),
                code.revealToBearer(),
                code.deviceId(),
                Timestamps.toInstant(stored.getExpiresAt()),
                warnings);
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
        RemoveDeviceResponse answer = calls().remove(device, compromised);
        new Certificates(ca, settings)
                .awaitRevocation(Serial.parse(answer.getRemoved().getSerial()));
        return answer;
    }

    private DeviceCalls calls() {
        return new DeviceCalls(ca, user.user(), settings.clock());
    }
}

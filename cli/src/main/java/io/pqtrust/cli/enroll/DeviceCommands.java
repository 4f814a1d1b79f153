package io.pqtrust.cli.enroll;

import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.ca.v1.RemoveDeviceResponse;
import io.pqtrust.api.ca.v1.UserDevice;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.Table;
import io.pqtrust.cli.command.Text;
import io.pqtrust.cli.command.WalletOption;
import io.pqtrust.client.Devices;
import io.pqtrust.client.Invitation;
import io.pqtrust.client.NotAnchoredException;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "device",
        description = "Give a user several devices, each with its own keys.",
        subcommands = {DeviceCommands.Invite.class, DeviceCommands.ListAll.class, DeviceCommands.Remove.class},
        footer = "pqtrust device invite alice")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class DeviceCommands {
    @Command(
            name = "invite",
            description =
                    "Make a code for `enroll --code` on a new device. Whoever has it can become this user, once, within 10 minutes.",
            footer = "pqtrust device invite alice")
    static final class Invite implements Action {
        @Parameters(paramLabel = "NAME", description = "This device's wallet.")
        private String name;

        @Override
        public Exit run(Context context) {
            Invitation invitation = devices(name, context).invite();
            invitation.warnings().forEach(context::warn);
            context.note("This works once until " + Text.of(invitation.expiresAt())
                    + ". On the new device: pqtrust enroll " + name + " --code CODE");
            return context.result(
                    Fields.of("code", invitation.code())
                            .and("id", invitation.id())
                            .and("deviceId", invitation.deviceId())
                            .and("expiresAt", invitation.expiresAt()),
                    invitation.code());
        }
    }

    @Command(
            name = "list",
            description = "List the user's devices that are good or on hold, oldest first.",
            footer = "pqtrust device list alice")
    static final class ListAll implements Action {
        @Parameters(paramLabel = "NAME", description = "This device's wallet.")
        private String name;

        @Override
        public Exit run(Context context) {
            List<UserDevice> devices = devices(name, context).list();
            return context.result(Fields.of("devices", devices), table(devices));
        }
    }

    @Command(
            name = "remove",
            description =
                    "Revoke one of the user's devices, and wait until that is anchored. What it has signed stays good, unless it is compromised.",
            footer = {
                "pqtrust device remove alice 3fa1c07e5b9d2a64",
                "pqtrust device remove alice 3fa1c07e5b9d2a64 --compromised"
            })
    static final class Remove implements Action {
        @Parameters(index = "0", paramLabel = "NAME", description = "This device's wallet.")
        private String name;

        @Parameters(
                index = "1",
                paramLabel = "SERIAL",
                description = "The device to remove, as `device list` shows it.")
        private Serial serial;

        @Option(
                names = "--compromised",
                description =
                        "It is lost or stolen. Nothing that it signed is believed, and the devices that it invited are put on hold, this one included.")
        private boolean compromised;

        @Override
        public Exit run(Context context) {
            RemoveDeviceResponse answer = remove(devices(name, context));
            String removed = answer.getRemoved().getSerial();
            for (UserDevice other : answer.getDevicesList()) {
                if (other.getStatus() == CertificateStatus.CERTIFICATE_STATUS_HELD) {
                    context.warn(
                            (other.getCaller() ? "this device, " : "another device, ") + other.getSerial()
                                    + ", is on hold; ask an operator to release it if it is yours, and otherwise to revoke it as key-compromise");
                } else if (!other.getCaller() && other.getInvitedBy().equals(removed)) {
                    context.warn("the removed device had invited " + other.getSerial()
                            + ", which stays; if that is not yours, repeat this with --compromised");
                }
            }
            context.note("Removed the device " + removed + ". These remain:");
            return context.result(answer, table(answer.getDevicesList()));
        }

        private RemoveDeviceResponse remove(Devices devices) {
            try {
                return compromised ? devices.removeCompromised(serial) : devices.remove(serial);
            } catch (NotAnchoredException e) {
                throw Failure.of(e).noting("the CA has removed the device, and will tell the ledger by itself");
            }
        }
    }

    private static Devices devices(String wallet, Context context) {
        return context.client().devices(WalletOption.open(wallet, context));
    }

    private static Table<UserDevice> table(List<UserDevice> devices) {
        return new Table<>(devices)
                .column("SERIAL", UserDevice::getSerial)
                .column("STATUS", UserDevice::getStatus)
                .column("ENROLLED", UserDevice::getEnrolledAt)
                .column("EXPIRES", UserDevice::getNotAfter)
                .column("INVITED BY", device -> device.hasInvitedBy() ? device.getInvitedBy() : "a registrar")
                .column("", device -> device.getCaller() ? "this device" : "");
    }
}

package io.pqtrust.cli.exchange;

import io.pqtrust.api.kex.v1.DeliveryState;

/** Words for what has become of an envelope at a recipient. */
final class DeliveryText {
    private DeliveryText() {}

    static String of(DeliveryState state) {
        return switch (state) {
            case DELIVERY_STATE_WAITING -> "waiting";
            case DELIVERY_STATE_CONFIRMED -> "acknowledged";
            case DELIVERY_STATE_EXPIRED -> "will never be opened: it has expired";
            case DELIVERY_STATE_DEVICE_GONE -> "will never be opened: the device is gone";
            case DELIVERY_STATE_PREKEYS_LOST -> "will never be opened: its prekey was lost";
            case DELIVERY_STATE_SENDER_REVOKED -> "will never be opened: the certificate that signed it is revoked";
            case DELIVERY_STATE_UNSPECIFIED, UNRECOGNIZED -> "unknown";
        };
    }

    static boolean needsNewKey(DeliveryState state) {
        return switch (state) {
            case DELIVERY_STATE_WAITING, DELIVERY_STATE_CONFIRMED, DELIVERY_STATE_UNSPECIFIED, UNRECOGNIZED -> false;
            default -> true;
        };
    }
}

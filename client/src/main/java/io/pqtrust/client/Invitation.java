package io.pqtrust.client;

import java.time.Instant;
import java.util.List;
import java.util.UUID;

/**
 * An invitation to a new device.
 *
 * @param id its name in the CA's list of codes
 * @param code the secret for {@link EnrollmentOptions#ofCode}. Whoever has it can become the user, so carry it yourself
 * @param deviceId the id that the new device will have
 * @param warnings for people to read: what the new device will lack
 */
public record Invitation(String id, String code, UUID deviceId, Instant expiresAt, List<String> warnings) {
    @Override
    public String toString() {
        return "invitation " + id;
    }
}

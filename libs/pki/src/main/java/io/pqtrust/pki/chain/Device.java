package io.pqtrust.pki.chain;

import java.util.Optional;
import java.util.UUID;

/**
 * Names one of a user's devices across renewals.
 *
 * @param id empty for the device that a registrar enrolled, and present for one that another device invited
 */
public record Device(Person person, Optional<UUID> id) {
    /** The device that holds an identity certificate, or a KEM certificate that is bound to one. */
    public static Device of(Chain chain) {
        Chain identity = chain.identity().orElse(chain);
        return new Device(Person.of(identity), identity.certificate().deviceId());
    }

    /** For the first device, this is its user's name. */
    @Override
    public String toString() {
        return person + id.map(own -> "/" + own).orElse("");
    }
}

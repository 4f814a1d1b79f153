package io.pqtrust.ca.store;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.x509.Serial;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Finds a user's devices from any of the user's identity certificates. */
@Component
public final class UserDevices {
    /** One renewal chain of identity certificates, oldest first. */
    public record Device(List<StoredCertificate> identities) {
        public StoredCertificate first() {
            return identities.getFirst();
        }

        public StoredCertificate newest() {
            return identities.getLast();
        }

        public boolean has(StoredCertificate identity) {
            return identity.metadata().chainStart().equals(first().metadata().chainStart());
        }

        /** The certificate that signed its invitation. */
        public Optional<Serial> inviter() {
            return first().certificate().inviter();
        }
    }

    private final CertificateStore store;
    private final CaRegistry registry;
    private final Clock clock;

    UserDevices(CertificateStore store, CaRegistry registry, Clock clock) {
        this.store = store;
        this.registry = registry;
        this.clock = clock;
    }

    /** All that the user has ever had, oldest first. */
    public List<Device> of(StoredCertificate identity) {
        return store.identities(identity.certificate().userId().orElseThrow()).stream()
                .collect(groupingBy(each -> each.metadata().chainStart(), LinkedHashMap::new, toList()))
                .values()
                .stream()
                .map(Device::new)
                .toList();
    }

    /** Those that can be used now, or once they are released. */
    public List<Device> live(StoredCertificate identity, CallContext call) {
        return of(identity).stream()
                .filter(device -> newestLive(device, call).isPresent())
                .toList();
    }

    public Optional<StoredCertificate> newestLive(Device device, CallContext call) {
        return device.identities().reversed().stream()
                .filter(identity -> !hasEnded(identity, call))
                .findFirst();
    }

    /** As {@link #of}. The caller commits only if the user gains no device meanwhile, and no live one changes. */
    public List<Device> guard(StoredCertificate identity, CallContext call) {
        // The first chain stands for the user: whoever adds a device guards it. Only then are the others known.
        store.guardChain(of(identity).getFirst().first(), call);
        live(identity, call).forEach(device -> store.guardChain(device.first(), call));
        return of(identity);
    }

    /** Refuses a certificate that is not good, or whose key has been replaced: a stolen old key has no say over devices. */
    public void requireInCharge(StoredCertificate identity, CallContext call) {
        registry.requireGood(identity.registration(), call);
        StoredCertificate newest = store.renewalChain(identity).getLast();
        if (!newest.certificate().publicKey().equals(identity.certificate().publicKey())) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "the key of " + identity.certificate() + " was replaced by that of " + newest.serial()
                            + "; if not by you, revoke this one for key-compromise");
        }
    }

    /** Refuses a certificate that is revoked or expired, and lets one on hold pass. */
    public void requireNotEnded(StoredCertificate identity, CallContext call) {
        if (hasEnded(identity, call)) {
            registry.requireGood(identity.registration(), call);
        }
    }

    /** Whether it is revoked or expired, so that no release could make it good. */
    public boolean hasEnded(StoredCertificate identity, CallContext call) {
        return clock.instant()
                        .truncatedTo(ChronoUnit.SECONDS)
                        .isAfter(identity.certificate().notAfter())
                || isRevoked(identity, call);
    }

    public boolean isRevoked(StoredCertificate identity, CallContext call) {
        return registry.worstStatus(identity.registration(), call)
                .filter(worst -> worst.status().getState() == State.STATE_REVOKED)
                .isPresent();
    }
}

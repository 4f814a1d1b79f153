package io.pqtrust.client;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.client.internal.trust.PinnedTrust;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** A user whose chains and status the SDK checked against the pinned trust. Only the SDK can make one. */
public final class VerifiedUser {
    private final String consortium;
    private final Registration identity;
    private final Person person;
    private final Certificate root;
    private final Optional<Registration> kem;
    private final Optional<Departure> departure;

    /** Empty where only one device was verified. */
    private final List<VerifiedUser> devices;

    /** Only the SDK calls this. */
    public VerifiedUser(PinnedTrust.Verified verified) {
        this.consortium = verified.consortium;
        this.identity = verified.identity.leaf();
        this.person = Person.of(verified.identity);
        this.root = verified.identity.root().certificate();
        this.kem = verified.kem;
        this.departure = Optional.empty();
        this.devices = List.of();
    }

    /** The same user, who has left. */
    VerifiedUser(VerifiedUser user, Departure departure) {
        this(user, Optional.of(departure), user.devices);
    }

    /** One user's devices, each with a KEM certificate. The first stands for the user. */
    VerifiedUser(List<VerifiedUser> devices) {
        this(devices.get(0), Optional.empty(), List.copyOf(devices));
    }

    private VerifiedUser(VerifiedUser user, Optional<Departure> departure, List<VerifiedUser> devices) {
        this.consortium = user.consortium;
        this.identity = user.identity;
        this.person = user.person;
        this.root = user.root;
        this.kem = user.kem;
        this.departure = departure;
        this.devices = devices;
    }

    /** The serial of the identity certificate. */
    public Serial serial() {
        return identity().serial();
    }

    public Name subject() {
        return identity().subject();
    }

    /** The id that the CA assigned, which outlasts any one certificate. */
    public UUID userId() {
        return identity().userId().orElseThrow();
    }

    /** Whether both are one user, before and after a renewal. Equal user ids alone do not show that. */
    public boolean isSameUserAs(VerifiedUser other) {
        Arguments.required(other, "other");
        // A client that pins a root and one that pins the trust list name that root's organisation differently.
        return person.equals(other.person) || (root.equals(other.root) && userId().equals(other.userId()));
    }

    public Certificate identity() {
        return identity.certificate();
    }

    /** Empty if the user has no valid KEM certificate, or was verified only as the signer of an envelope or a confirmation. */
    public Optional<Certificate> kem() {
        return kem.map(Registration::certificate);
    }

    /**
     * Each of the user's devices that could receive a key when the user was looked up, with its own certificates. The
     * first has those that {@link #identity} and {@link #kem} give.
     */
    public List<VerifiedUser> devices() {
        return devices.isEmpty() && kem.isPresent() ? List.of(this) : devices;
    }

    /** Present if this is the signer of an envelope or a confirmation, who has left since signing it. */
    public Optional<Departure> departure() {
        return departure;
    }

    public String consortium() {
        return consortium;
    }

    Certificate root() {
        return root;
    }

    Person person() {
        return person;
    }

    /** The identity's serial and its issuer's key hash, which no other CA's certificate can share. */
    public CertificateRef ref() {
        return identity.ref();
    }

    /** The KEM certificate of every device. */
    List<Registration> recipients() {
        return devices.isEmpty()
                ? List.of(recipient())
                : devices.stream().map(VerifiedUser::recipient).toList();
    }

    Registration recipient() {
        requireKem();
        return kem.orElseThrow();
    }

    void requireKem() {
        if (kem.isEmpty()) {
            throw new RefusedException(
                    ProblemCode.UNKNOWN_CERTIFICATE,
                    this + " has no valid KEM certificate, and so cannot receive a key");
        }
    }

    @Override
    public String toString() {
        return subject() + " (" + serial() + ")";
    }
}

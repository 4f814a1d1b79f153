package io.pqtrust.client;

import io.pqtrust.api.confidential.v1.VaultKeyCopies;
import io.pqtrust.client.internal.confidential.VaultLedger;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.vault.KeyCopies;
import io.pqtrust.pki.vault.SignedInvitationKey;
import io.pqtrust.pki.x509.Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The owner and the readers of a new epoch, with their devices and those that they are inviting. */
final class VaultAudience {
    private final VaultLedger ledger;
    private final List<VerifiedUser> users;
    private final List<SignedInvitationKey> invitations;

    VaultAudience(VaultLedger ledger, List<VerifiedUser> readers) {
        this.ledger = ledger;
        Certificate self = ledger.user().renewedWallet().identity().certificate();
        VerifiedUser owner = ledger.user().directory().find(self);
        users = Stream.concat(Stream.of(owner), readers.stream().filter(reader -> !reader.isSameUserAs(owner)))
                .toList();
        invitations = invitations();
    }

    /** A user with one device gets no copy: the owner has the wrapped key, and a reader a forward-secret envelope. */
    List<VaultKeyCopies> copies(Secret key, KeyCopies copies) {
        PublicKey own = ledger.user().wallet().kem().certificate().publicKey();
        List<VaultKeyCopies> all = new ArrayList<>();
        for (VerifiedUser user : users) {
            List<PublicKey> keys = Stream.concat(
                            user.devices().stream()
                                    .map(device -> device.kem().orElseThrow().publicKey()),
                            invitedBy(user, invitations))
                    .toList();
            List<PublicKey> others =
                    keys.stream().filter(device -> !device.equals(own)).toList();
            if (others.size() > (user.isSameUserAs(users.get(0)) ? 0 : 1)) {
                all.add(VaultKeyCopies.newBuilder()
                        .setUserId(user.userId().toString())
                        .addAllCopies(others.stream()
                                .map(device -> copies.seal(key, device))
                                .toList())
                        .build());
            }
        }
        return all;
    }

    /**
     * Whether someone has invited a device since the copies were made. An invitation hands over what has committed
     * before it, so only an epoch that was under way meanwhile can miss that device.
     */
    boolean hasGrown() {
        List<SignedInvitationKey> later = new ArrayList<>(invitations());
        later.removeAll(invitations);
        return users.stream().anyMatch(user -> invitedBy(user, later).findAny().isPresent());
    }

    private List<SignedInvitationKey> invitations() {
        return ledger.invitationKeys(users.stream().map(VerifiedUser::userId).toList());
    }

    /** The keys that a good device of this user signed, for devices that have no certificates yet. */
    private Stream<PublicKey> invitedBy(VerifiedUser user, List<SignedInvitationKey> published) {
        return published.stream()
                .filter(key -> !key.isWithdrawal()
                        && !key.isExpired(ledger.contract().now())
                        && user.devices().stream().noneMatch(device -> isFor(key, device))
                        && user.devices().stream().anyMatch(device -> isBy(key, device)))
                .flatMap(key -> publicKeyIn(key).stream());
    }

    private static boolean isFor(SignedInvitationKey key, VerifiedUser device) {
        return device.identity()
                .deviceId()
                .filter(id -> id.toString().equals(key.content().getDeviceId()))
                .isPresent();
    }

    private static boolean isBy(SignedInvitationKey key, VerifiedUser device) {
        return Problems.refusal(
                        () -> Purpose.INVITATION_KEY.verify(device.consortium(), key.signed(), device.identity()))
                .isEmpty();
    }

    /** A reader's malformed key must not stop the owner from writing. */
    private static Optional<PublicKey> publicKeyIn(SignedInvitationKey key) {
        try {
            return Optional.of(RefusedException.checking(
                            () -> PublicKey.decode(key.content().getPublicKey().toByteArray())))
                    .filter(decoded -> decoded.algorithm().family() == Algorithm.Family.ML_KEM);
        } catch (RefusedException malformed) {
            return Optional.empty();
        }
    }
}

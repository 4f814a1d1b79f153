package io.pqtrust.ca.store;

import io.pqtrust.crypto.PublicKey;
import io.pqtrust.kit.call.CallContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Follows renewal chains: a certificate's renewals, and an identity's KEM certificates. */
@Component
public final class RenewalChains {
    private final CertificateStore store;

    RenewalChains(CertificateStore store) {
        this.store = store;
    }

    /** A KEM certificate's identity, or any other certificate itself. */
    public StoredCertificate signerOf(StoredCertificate certificate, CallContext call) {
        return certificate
                .registration()
                .identity()
                .map(identity -> store.get(identity.serial(), call))
                .orElse(certificate);
    }

    /** The certificate with its renewals, or a KEM certificate with its holder's others for the same key. */
    public List<StoredCertificate> of(StoredCertificate certificate, CallContext call) {
        return certificate.certificate().isBound()
                ? certifying(
                        signerOf(certificate, call), certificate.certificate().publicKey())
                : store.isKnownAlone(certificate, call) ? List.of(certificate) : store.renewalChain(certificate);
    }

    /** The identity that invited the device which holds this one. */
    public Optional<StoredCertificate> inviterOf(StoredCertificate identity, CallContext call) {
        return identity.certificate()
                .deviceId()
                .flatMap(_ -> store.get(identity.metadata().chainStart(), call)
                        .certificate()
                        .inviter())
                .flatMap(inviter -> store.find(inviter, call));
    }

    /** The identity, the one that invited its device, the one that invited that, and so on. */
    public Stream<StoredCertificate> withInviters(StoredCertificate identity, CallContext call) {
        return Stream.iterate(
                        Optional.of(identity),
                        Optional::isPresent,
                        each -> each.flatMap(invited -> inviterOf(invited, call)))
                .map(Optional::orElseThrow);
    }

    /** The newest KEM certificate of an identity's device or, while that has none, of its nearest inviter's. */
    public Optional<StoredCertificate> lastKem(StoredCertificate identity, CallContext call) {
        return withInviters(identity, call)
                .map(this::kems)
                .filter(kems -> !kems.isEmpty())
                .findFirst()
                .map(List::getLast);
    }

    /** The certificates for a KEM key under an identity or any of its renewals. */
    public List<StoredCertificate> certifying(StoredCertificate identity, PublicKey key) {
        return kems(identity).stream()
                .filter(kem -> kem.certificate().publicKey().equals(key))
                .toList();
    }

    /** The KEM certificates of an identity and its renewals, those of the oldest identity first. */
    public List<StoredCertificate> kems(StoredCertificate identity) {
        return store.renewalChain(identity).stream()
                .flatMap(member -> store.boundTo(member).stream())
                .toList();
    }
}

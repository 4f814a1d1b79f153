package io.pqtrust.ca.custody;

import io.pqtrust.ca.issuance.CertificateTemplate;
import io.pqtrust.ca.issuance.Issuance;
import io.pqtrust.ca.issuance.KemIssuance;
import io.pqtrust.ca.issuance.SigningKeyRequest;
import io.pqtrust.ca.issuer.IssuerSnapshot;
import io.pqtrust.ca.issuer.IssuerSnapshots;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.RenewalChains;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.queue.OverloadedException;
import io.pqtrust.kit.sealing.PasswordSealer;
import io.pqtrust.pki.x509.PrivateKeyFile;
import io.pqtrust.pki.x509.Serial;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Makes a user's keys, and hands them out only under the user's password (Xu's phases 2 to 5). */
@Component
final class Custodian {
    /** Each takes two password hashes, and must leave most of the processors to other calls. */
    private static final int AT_ONCE = 6;

    /**
     * A user's keys, and the certificates for each, oldest first.
     *
     * @param files encrypted PKCS#8: the signing key, and then the KEM key if there is one
     */
    record Keys(List<String> files, List<StoredCertificate> identities, List<StoredCertificate> kems) {}

    private final Semaphore making = new Semaphore(AT_ONCE);
    private final Issuance issuance;
    private final KemIssuance kems;
    private final IssuerSnapshots snapshots;
    private final CustodyKeyStore keyStore;
    private final CertificateStore store;
    private final RenewalChains renewalChains;

    Custodian(
            Issuance issuance,
            KemIssuance kems,
            IssuerSnapshots snapshots,
            CustodyKeyStore keyStore,
            CertificateStore store,
            RenewalChains renewalChains) {
        this.issuance = issuance;
        this.kems = kems;
        this.snapshots = snapshots;
        this.keyStore = keyStore;
        this.store = store;
        this.renewalChains = renewalChains;
    }

    /** Some keys take seconds to make, so whatever can be refused is checked first. */
    Keys create(CertificateTemplate template, Algorithm signature, Algorithm kem, String password, CallContext call) {
        PasswordSealer.requireAcceptable(password);
        IssuerSnapshot issuer = snapshots.active(template.issuer(), call);
        issuer.requireAllowed(template.profile(), signature);
        if (template.profile().isIdentity()) {
            kems.requireAllowed(issuer, kem, call);
        }
        if (!making.tryAcquire()) {
            throw new OverloadedException("this replica makes keys for " + AT_ONCE + " users at once", Duration.ZERO);
        }
        try {
            call.algorithm(signature);
            return make(template, signature, kem, password, call);
        } finally {
            making.release();
        }
    }

    /** A revoked user's keys are given too, since they still open what was sent to them. */
    Keys recover(Serial serial, String password, CallContext call) {
        StoredCertificate first = first(serial, call);
        List<PrivateKey> keys = keyStore.open(first.serial(), password, call);
        call.authenticatedAs("holder of " + first.serial());
        List<StoredCertificate> identities = holding(keys.getFirst(), store.renewalChain(first).stream());
        return new Keys(
                encrypt(keys, password, call),
                identities,
                holding(keys.getLast(), identities.stream().flatMap(identity -> store.boundTo(identity).stream())));
    }

    void end(Serial serial, Scope scope, CallContext call) {
        keyStore.destroy(first(serial, call).requireWithin(scope).serial());
    }

    private Keys make(
            CertificateTemplate template, Algorithm signature, Algorithm kem, String password, CallContext call) {
        PrivateKey signing = PrivateKey.generate(signature);
        List<PrivateKey> keys = new ArrayList<>(List.of(signing));
        List<StoredCertificate> bound = new ArrayList<>();
        StoredCertificate identity = issuance.issue(SigningKeyRequest.of(template, signing.publicKey()), call);
        if (template.profile().isIdentity()) {
            keys.add(PrivateKey.generate(kem));
            PublicKey key = keys.getLast().publicKey();
            bound.add(
                    template.profile().isDelegated()
                            ? kems.issueDelegated(identity, signing, key, call)
                            : kems.issue(identity, key, call));
        }
        keyStore.keep(identity.serial(), keys, password, call);
        return new Keys(encrypt(keys, password, call), List.of(identity), bound);
    }

    private static List<String> encrypt(List<PrivateKey> keys, String password, CallContext call) {
        return call.compute(() -> PrivateKeyFile.encrypted(keys, password.toCharArray()));
    }

    private static List<StoredCertificate> holding(PrivateKey key, Stream<StoredCertificate> certificates) {
        return certificates
                .filter(stored -> stored.certificate().publicKey().equals(key.publicKey()))
                .toList();
    }

    private StoredCertificate first(Serial serial, CallContext call) {
        return store.get(
                renewalChains.signerOf(store.get(serial, call), call).metadata().chainStart(), call);
    }
}

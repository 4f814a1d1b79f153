package io.pqtrust.ca.custody;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.CreateCustodyRequest;
import io.pqtrust.api.ca.v1.Custody;
import io.pqtrust.api.v1.Access;
import io.pqtrust.ca.code.Codes;
import io.pqtrust.ca.issuance.CertificateTemplate;
import io.pqtrust.ca.issuance.Issuance;
import io.pqtrust.ca.issuance.KemIssuance;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.profile.Profiles;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.CertificateViews;
import io.pqtrust.ca.store.RenewalChains;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.kit.audit.AuditEvent;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.queue.CpuPool;
import io.pqtrust.kit.queue.OverloadedException;
import io.pqtrust.kit.sealing.PasswordSealer;
import io.pqtrust.kit.telemetry.RequestTrace;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.PrivateKeyFile;
import io.pqtrust.pki.x509.Serial;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Xu's phases 2 to 5: the CA makes a user's keys, and hands them out only under the user's password. */
@Component
final class Custodian {
    /** Each holds a database connection through two password hashes, and must leave most to other calls. */
    private static final int AT_ONCE = 6;

    private final Semaphore making = new Semaphore(AT_ONCE);
    private final Issuance issuance;
    private final KemIssuance kems;
    private final Issuers issuers;
    private final Profiles profiles;
    private final Codes codes;
    private final CustodyKeyStore kept;
    private final CertificateStore store;
    private final RenewalChains lines;
    private final CertificateViews views;

    Custodian(
            Issuance issuance,
            KemIssuance kems,
            Issuers issuers,
            Profiles profiles,
            Codes codes,
            CustodyKeyStore kept,
            CertificateStore store,
            RenewalChains lines,
            CertificateViews views) {
        this.issuance = issuance;
        this.kems = kems;
        this.issuers = issuers;
        this.profiles = profiles;
        this.codes = codes;
        this.kept = kept;
        this.store = store;
        this.lines = lines;
        this.views = views;
    }

    Custody create(CreateCustodyRequest request, Caller caller) {
        if (!making.tryAcquire()) {
            throw new OverloadedException("this replica makes keys for " + AT_ONCE + " users at once", Duration.ZERO);
        }
        try {
            return make(request, caller);
        } finally {
            making.release();
        }
    }

    private Custody make(CreateCustodyRequest request, Caller caller) {
        List<PrivateKey> keys = new ArrayList<>();
        StoredCertificate first = request.getCode().isEmpty()
                ? certify(operatorsTerms(request, caller), request, keys)
                : codes.spend(onlyCode(request), terms -> certify(terms, request, keys));
        kept.keep(first.serial(), keys, request.getPassword());
        return handOver(first, keys, request.getPassword());
    }

    /** A revoked user's keys are given too, since they still open what was sent to them. */
    Custody recover(Serial serial, String password) {
        StoredCertificate first = first(serial);
        List<PrivateKey> keys = kept.open(first.serial(), password);
        AuditEvent.by("holder of " + first.serial());
        return handOver(first, keys, password);
    }

    void end(Serial serial, Caller caller) {
        kept.destroy(first(serial).requireWithin(caller.scope()).serial());
    }

    /** Adds the keys that it makes to the list. Some take seconds to make, so all that can be refused is first. */
    private StoredCertificate certify(CertificateTemplate terms, CreateCustodyRequest request, List<PrivateKey> keys) {
        PasswordSealer.requireAcceptable(request.getPassword());
        Algorithm signature = algorithm(request.getSignatureAlgorithm(), Catalogue.ML_DSA_65);
        Algorithm kem = algorithm(request.getKemAlgorithm(), Catalogue.ML_KEM_768);
        issuance.requireIssuable(terms, signature);
        if (terms.profile().isIdentity()) {
            kems.requireIssuable(issuers.active(terms.issuer()), kem);
        }
        RequestTrace.about(signature);
        PrivateKey signing = PrivateKey.generate(signature);
        keys.add(signing);
        StoredCertificate identity = issuance.issue(terms, signing.publicKey());
        if (terms.profile().isIdentity()) {
            keys.add(PrivateKey.generate(kem));
            PublicKey key = keys.getLast().publicKey();
            if (terms.profile().isDelegated()) {
                kems.register(identity, kems.draft(identity, key).sign(identity.certificate(), signing));
            } else {
                kems.issue(identity, key);
            }
        }
        return identity;
    }

    private Custody handOver(StoredCertificate first, List<PrivateKey> keys, String password) {
        List<String> files = CpuPool.run(() -> PrivateKeyFile.encrypted(keys, password.toCharArray()));
        List<StoredCertificate> identities = holding(keys.getFirst(), store.line(first).stream());
        List<StoredCertificate> bound =
                holding(keys.getLast(), identities.stream().flatMap(identity -> store.boundTo(identity).stream()));
        var custody = Custody.newBuilder()
                .setIdentity(views.describe(identities.getLast()))
                .setIdentityKey(files.getFirst());
        if (!bound.isEmpty()) {
            custody.setKem(views.describe(bound.getLast())).setKemKey(files.getLast());
        }
        Stream.of(identities, bound)
                .flatMap(all -> all.stream().limit(Math.max(0, all.size() - 1)))
                .forEach(earlier ->
                        custody.addEarlierChains(views.describe(earlier).getPem()));
        return custody.build();
    }

    private static List<StoredCertificate> holding(PrivateKey key, Stream<StoredCertificate> certificates) {
        return certificates
                .filter(stored -> stored.certificate().publicKey().equals(key.publicKey()))
                .toList();
    }

    private StoredCertificate first(Serial serial) {
        return store.get(lines.signerOf(store.get(serial)).metadata().line());
    }

    private CertificateTemplate operatorsTerms(CreateCustodyRequest request, Caller caller) {
        if (caller.isAnonymous()) {
            throw new ProblemException(
                    ProblemCode.MISSING_TOKEN,
                    "the token is missing; send a registrar's or an admin's, or give a one-time code");
        }
        if (caller.access() != Access.ACCESS_ADMIN && caller.access() != Access.ACCESS_REGISTRAR) {
            throw new ProblemException(
                    ProblemCode.FORBIDDEN,
                    "without a one-time code, this needs a token with the role admin or registrar");
        }
        return issuance.authorize(
                CertificateTemplate.of(
                        profiles.named(request.getProfile()),
                        request.getIssuer(),
                        request.getSubject().isBlank() ? Name.EMPTY : Name.parse(request.getSubject()),
                        request.getAltNamesList()),
                caller);
    }

    private static String onlyCode(CreateCustodyRequest request) {
        if (request.getAltNamesCount() > 0
                || !(request.getSubject() + request.getProfile() + request.getIssuer()).isEmpty()) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "a code fixes the names, the profile and the issuer, so give none of them");
        }
        return request.getCode();
    }

    private static Algorithm algorithm(String name, Algorithm usual) {
        return name.isEmpty() ? usual : Catalogue.named(name);
    }
}

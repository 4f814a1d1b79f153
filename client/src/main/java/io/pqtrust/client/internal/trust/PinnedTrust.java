package io.pqtrust.client.internal.trust;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.confidential.v1.Call;
import io.pqtrust.api.confidential.v1.Channel;
import io.pqtrust.api.kex.v1.User;
import io.pqtrust.api.kex.v1.UserCertificate;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.SettingsException;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.client.internal.FileFailures;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.TrustListStore;
import io.pqtrust.client.internal.confidential.ContractConnection;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.EvidenceVerifier;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.trust.TrustListFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Verifies the services' answers against the only trust anchors there are: the pinned roots, or the pinned trust list
 * and its successors.
 */
public final class PinnedTrust {
    private final Function<Evidence, EvidenceVerifier> verifiers;
    private final Supplier<Trust> trust;

    /** The hash of the newest trust list, or of the file of roots. */
    private final Supplier<String> trustHash;

    private final Settings settings;

    /** What was verified. Only this class can make one, and so a {@link VerifiedUser}. */
    public static final class Verified {
        public final String consortium;
        public final Chain identity;
        public final Optional<Registration> kem;

        private Verified(String consortium, Chain identity, Optional<Registration> kem) {
            this.consortium = consortium;
            this.identity = identity;
            this.kem = kem;
        }
    }

    /** What a request tells the service to leave out. It stays here until the answer comes, whatever the cache does. */
    public record Held(List<EvidenceCache.Entry> entries, String trustHash) {
        public List<String> hashes() {
            return Stream.concat(Stream.of(trustHash), entries.stream().map(EvidenceCache.Entry::hash))
                    .toList();
        }
    }

    /** A past signer, with the evidence that was verified. */
    public record Signer(VerifiedUser user, Evidence evidence) {}

    private PinnedTrust(
            Function<Evidence, EvidenceVerifier> verifiers,
            Supplier<Trust> trust,
            Supplier<String> trustHash,
            Settings settings) {
        this.trustHash = trustHash;
        this.trust = trust;
        this.verifiers = verifiers;
        this.settings = settings;
    }

    public static PinnedTrust read(Settings settings) {
        Path file = settings.trust()
                .file()
                .orElseThrow(() -> new SettingsException("other users are verified against a pinned trust list or"
                        + " root certificate, and none is set; give its file in PQTRUST_TRUST"));
        try {
            byte[] bytes = PkiFile.bytesOf(file);
            PkiFile content = PkiFile.of(bytes, settings.trust().password());
            if (TrustListFile.isTrustList(content)) {
                List<Consortium> history = TrustListFile.read(content);
                Consortium pinned = history.get(history.size() - 1);
                TrustListStore known = settings.trust().newerLists();
                return new PinnedTrust(
                        evidence -> EvidenceVerifier.of(
                                evidence,
                                evidence.getConsortium().equals(pinned.id())
                                        ? known.follow(pinned, evidence.getTrustListsList())
                                        : pinned),
                        () -> known.newest(pinned).trust(),
                        () -> known.hashOf(known.newest(pinned)),
                        settings);
            }
            Trust roots = Trust.ofRoots(content.certificates());
            String hash = Sha256.hex(bytes);
            return new PinnedTrust(evidence -> EvidenceVerifier.of(evidence, roots), () -> roots, () -> hash, settings);
        } catch (IOException e) {
            throw new SettingsException("cannot read the pinned trust in " + file + ": " + FileFailures.reason(e), e);
        } catch (ProblemException | CryptoException e) {
            throw new SettingsException(file + " is not a trust list or a root certificate: " + e.getMessage(), e);
        }
    }

    public Trust trust() {
        return trust.get();
    }

    public List<Certificate> roots() {
        return trust().roots().stream().map(Trust.Root::certificate).toList();
    }

    /** What is held of a user's devices, for a lookup. */
    public Held heldOfUser(List<Serial> identities) {
        return held(identities.stream().map(identity -> new EvidenceCache.Key(identity, false)));
    }

    /** What is held of these signers, for an answer that may name any of them. */
    public Held heldOfSigners(List<Serial> identities) {
        return held(identities.stream().map(identity -> new EvidenceCache.Key(identity, true)));
    }

    /** What was verified under another trust list does not count. */
    private Held held(Stream<EvidenceCache.Key> keys) {
        String hash = trustHash.get();
        return new Held(
                keys.flatMap(key -> settings.trust().evidence().get(key).stream())
                        .filter(entry -> entry.trust().equals(hash))
                        .toList(),
                hash);
    }

    /** The user with these certificates, if the evidence that is held still proves that both are good. */
    public Optional<VerifiedUser> recall(CertificateRef identity, Serial kem) {
        Held held = heldOfUser(List.of(identity.serial()));
        try {
            return held.entries.stream()
                    .findAny()
                    .map(entry -> verify(
                            CertificateQuery.of(identity),
                            User.newBuilder()
                                    .setEvidenceHash(entry.hash())
                                    .setKem(UserCertificate.newBuilder().setSerial(kem.toString()))
                                    .build(),
                            held));
        } catch (RefusedException noLonger) {
            return Optional.empty();
        }
    }

    /** Accepts the answer only as far as its evidence proves that it is the user who was asked for, and is good now. */
    public VerifiedUser verify(CertificateQuery asked, User answer, Held held) {
        return RefusedException.checking(() -> {
            Instant now = settings.clock().instant();
            EvidenceCache.Entry entry = entry(answer.getEvidenceHash(), answer.getEvidence(), held);
            EvidenceVerifier verifier = entry.verifier();
            Chain identity = verifier.verify(
                            asked.serial(), now, settings.trust().maxStatusAge())
                    .requireIdentity();
            if (!asked.matches(identity.leaf().ref())) {
                throw new RefusedException(
                        ProblemCode.UNTRUSTED,
                        "the service gave another certificate with the serial " + asked.serial() + ", from "
                                + identity.certificate().issuer());
            }
            Optional<Registration> kem = Optional.empty();
            if (answer.hasKem()) {
                Chain chain = verifier.verify(
                        Serial.parse(answer.getKem().getSerial()),
                        now,
                        settings.trust().maxStatusAge());
                if (!chain.requireKem().leaf().equals(identity.leaf())) {
                    throw new RefusedException(
                            ProblemCode.UNTRUSTED,
                            "the service offered " + chain.certificate() + ", which does not belong to " + asked);
                }
                kem = Optional.of(chain.leaf());
            }
            settings.trust().evidence().put(new EvidenceCache.Key(asked.serial(), false), entry);
            return user(entry.evidence().getConsortium(), identity, kem);
        });
    }

    /** The holder of an identity that leads to the pinned trust, whatever its status. */
    public VerifiedUser verifyChain(CertificateRef identity, Evidence evidence) {
        return user(evidence.getConsortium(), verifiers.apply(evidence).verifyChain(identity), Optional.empty());
    }

    /** The same, for whoever signed a call to a contract on this channel. */
    public VerifiedUser verifyCaller(Purpose purpose, Signed request, Call call, Channel channel, Evidence evidence) {
        VerifiedUser caller = verifyChain(CertificateRef.of(call.getSigner()), evidence);
        purpose.verify(channel.getConsortium(), request, caller.identity());
        ContractConnection.requireConsistent(
                call.getChannel().equals(channel.getName()), "a request that was signed for another channel");
        return caller;
    }

    /** As {@link #verify}, for an identity that signed something earlier, and may have expired or been superseded since. */
    public Signer verifyPastSigner(CertificateRef signer, Instant signed, String hash, Evidence given, Held held) {
        return RefusedException.checking(() -> {
            EvidenceCache.Entry entry = entry(hash, given, held);
            Chain chain = entry.verifier()
                    .verifyPastSigner(
                            signer,
                            signed,
                            settings.clock().instant(),
                            settings.trust().maxStatusAge());
            settings.trust().evidence().put(new EvidenceCache.Key(signer.serial(), true), entry);
            return new Signer(user(entry.evidence().getConsortium(), chain, Optional.empty()), entry.evidence());
        });
    }

    /** The evidence that was given or, if it was left out, that which is held under its hash. */
    private EvidenceCache.Entry entry(String hash, Evidence given, Held held) {
        return held.entries.stream()
                .filter(entry ->
                        given.getCertificatesCount() == 0 && entry.hash().equals(hash))
                .findAny()
                .orElseGet(() -> new EvidenceCache.Entry(hash, given, held.trustHash, verifiers.apply(given)));
    }

    private static VerifiedUser user(String consortium, Chain identity, Optional<Registration> kem) {
        return new VerifiedUser(new Verified(consortium, identity, kem));
    }
}

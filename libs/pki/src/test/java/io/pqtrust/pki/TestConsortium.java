package io.pqtrust.pki;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.Envelope;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.api.record.v1.TrustedRoot;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Signer;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Registry;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.TrustListFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.Name;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A consortium with real keys: three governance keys of which two must sign, a root for {@link #ORG1}, and an issuing
 * CA. It makes records and writes them nowhere. As a {@link Registry} it knows everything that it has made.
 */
public final class TestConsortium implements Registry {
    /** Runs the CA. */
    public static final String ORG1 = "Org1MSP";

    /** A member without a CA. */
    public static final String ORG2 = "Org2MSP";

    private final Clock clock;
    private final String id;
    private final List<PrivateKey> governanceKeys = Stream.generate(() -> PrivateKey.generate(Catalogue.ML_DSA_65))
            .limit(3)
            .toList();
    private final Map<CertificateRef, Registration> certificates = new ConcurrentHashMap<>();
    private final Map<CertificateRef, TestAuthority> authorities = new ConcurrentHashMap<>();
    private final List<Consortium> history = new CopyOnWriteArrayList<>();
    private final TestAuthority root;
    private final TestAuthority issuer;

    public TestConsortium() {
        this(Clock.systemUTC());
    }

    public TestConsortium(Clock clock) {
        this(clock, "test-consortium");
    }

    public TestConsortium(Clock clock, String id) {
        this.clock = clock;
        this.id = id;
        root = newRoot("CN=Test Root,O=Org1");
        issuer = root.subordinate("CN=Test Issuing CA,O=Org1");
        var list = TrustList.newBuilder()
                .setConsortium(id)
                .setSequence(1)
                .setThreshold(2)
                .addRoots(trusted(root, ORG1));
        governanceKeys.forEach(key ->
                list.addGovernanceKeys(ByteString.copyFrom(key.publicKey().encoded())));
        history.add(Consortium.founded(Consortium.sign(list.build(), governanceKeys.subList(0, 2))));
    }

    public String id() {
        return id;
    }

    public Instant now() {
        return clock.instant();
    }

    public List<PrivateKey> governanceKeys() {
        return governanceKeys;
    }

    /** The newest trust list. */
    public Consortium trustList() {
        return history.get(history.size() - 1);
    }

    /** Every trust list, oldest first. */
    public List<Consortium> trustLists() {
        return List.copyOf(history);
    }

    /** What a member pins. */
    public String trustListFile() {
        return history.stream().map(list -> TrustListFile.write(list.signed())).collect(Collectors.joining());
    }

    public TestAuthority root() {
        return root;
    }

    public TestAuthority issuer() {
        return issuer;
    }

    /** What a ledger needs before any user: the first trust list, the root and the issuing CA. */
    public List<LedgerRecord> founding() {
        return List.of(history.get(0).toRecord(), root.record(), issuer.record());
    }

    /** A new user of the issuing CA. */
    public TestUser user(String subject) {
        return issuer.user(subject);
    }

    /** A root, valid from a year ago for ten years, that no trust list names yet. */
    public TestAuthority newRoot(String subject) {
        PrivateKey key = PrivateKey.generate(Catalogue.ML_DSA_87);
        Certificate certificate = CertificateDraft.authority(
                        Name.parse(subject),
                        key.publicKey(),
                        OptionalInt.empty(),
                        now().minus(Duration.ofDays(365)),
                        now().plus(Duration.ofDays(3650)))
                .selfSign(key);
        return remember(new TestAuthority(this, remember(Registration.root(certificate)), key));
    }

    /** A root's entry in a trust list, confined to the names if there are any. */
    public static TrustedRoot.Builder trusted(TestAuthority root, String organisation, String... names) {
        return TrustedRoot.newBuilder()
                .setCertificate(ByteString.copyFrom(root.certificate().der()))
                .setOrganisation(organisation)
                .addAllNames(Stream.of(names)
                        .map(name -> ByteString.copyFrom(Name.parse(name).der()))
                        .toList());
    }

    /** An unsigned copy of the newest trust list, with the next sequence. */
    public TrustList.Builder nextList() {
        return trustList().list().toBuilder().setSequence(trustList().sequence() + 1);
    }

    /** Signs the next trust list and makes it the newest. A ledger must be given each such record. */
    public LedgerRecord adopt(TrustList.Builder next) {
        history.add(trustList().succeededBy(Consortium.sign(next.build(), governanceKeys)));
        return trustList().toRecord();
    }

    /** An envelope with a random key. */
    public SealedEnvelope envelope(TestUser sender, TestUser... recipients) {
        return envelope(Secret.random(), "", sender, recipients);
    }

    public SealedEnvelope envelope(Secret key, String context, TestUser sender, TestUser... recipients) {
        List<Registration> kems = Stream.of(recipients).map(TestUser::kem).toList();
        return SealedEnvelope.seal(id, sender.identity(), sender.identityKey(), kems, key, context, now());
    }

    /** Signs any content as an envelope. */
    public LedgerRecord sign(Envelope.Builder content, Signer key) {
        return LedgerRecord.newBuilder()
                .setEnvelope(Purpose.ENVELOPE.sign(id, content.build(), key))
                .build();
    }

    /** What an honest service would hand over now. A held or revoked certificate has no proof in it. */
    public Evidence evidence(TestUser user) {
        var evidence = Evidence.newBuilder().setConsortium(id);
        history.stream().skip(1).forEach(list -> evidence.addTrustLists(list.signed()));
        List<Registration> links = new ArrayList<>(List.of(user.kem()));
        links.addAll(Chain.ancestry(user.identity(), this));
        for (Registration link : links) {
            evidence.addCertificates(link.toProto());
            if (authorities.containsKey(link.ref())) {
                evidence.addHeartbeats(authorities.get(link.ref()).heartbeat().getHeartbeat());
            }
            authorities
                    .get(link.issuer())
                    .statusTree()
                    .prove(link.ref())
                    .ifPresent(gap -> evidence.addProofsBuilder()
                            .setCertificate(link.ref().toId())
                            .setGap(gap));
        }
        return evidence.build();
    }

    @Override
    public Optional<Registration> certificate(CertificateRef ref) {
        return Optional.ofNullable(certificates.get(ref));
    }

    @Override
    public Optional<Status> status(CertificateRef ref) {
        return certificate(ref).flatMap(found -> authorities.get(found.issuer()).statusOf(ref));
    }

    Registration remember(Registration registration) {
        certificates.put(registration.ref(), registration);
        return registration;
    }

    TestAuthority remember(TestAuthority authority) {
        authorities.put(authority.registration().ref(), authority);
        return authority;
    }
}

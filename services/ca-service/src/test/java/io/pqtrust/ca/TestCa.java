package io.pqtrust.ca;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.grpc.MethodDescriptor;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.ca.v1.AnswerEnrollmentRequest;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.CreateEnrollmentRequest;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.ca.v1.Enrollment;
import io.pqtrust.api.ca.v1.EnrollmentServiceGrpc;
import io.pqtrust.api.ca.v1.GetCertificateStatusRequest;
import io.pqtrust.api.ca.v1.GetIssuerCertificateRequest;
import io.pqtrust.api.ca.v1.GetIssuerRequest;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.IssuerDetails;
import io.pqtrust.api.ca.v1.IssuerServiceGrpc;
import io.pqtrust.api.ca.v1.ReleaseCertificateRequest;
import io.pqtrust.api.ca.v1.RenewCertificateRequest;
import io.pqtrust.api.ca.v1.RevokeCertificateRequest;
import io.pqtrust.api.ca.v1.VerifyCertificateRequest;
import io.pqtrust.api.record.v1.Policy;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.api.record.v1.TrustedRoot;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.kit.TestService;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.record.HolderProof;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.TrustListFile;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.bouncycastle.asn1.x509.CRLDistPoint;
import org.bouncycastle.asn1.x509.GeneralNames;

/** One CA for all of the module's tests, confined to {@code O=test} and level 3. Kafka is down throughout. */
final class TestCa {
    private static final AtomicInteger NAMES = new AtomicInteger();
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    static final TestService SERVICE = start();

    private static TestService replica;

    /** A certificate with its key. */
    record Held(Certificate view, PrivateKey key) {
        String serial() {
            return view.getSerial();
        }

        List<io.pqtrust.pki.x509.Certificate> chain() {
            return chainOf(view);
        }

        io.pqtrust.pki.x509.Certificate certificate() {
            return chain().getFirst();
        }
    }

    private TestCa() {}

    private static TestService start() {
        TestService service = new TestService(CaService.class)
                .with("pqtrust.consortium", "test")
                .with("spring.main.sources", FakeToken.class.getName())
                .start();
        String root = service.call(
                        IssuerServiceGrpc.getGetIssuerCertificateMethod(),
                        GetIssuerCertificateRequest.newBuilder().setName("root").build())
                .getPem();
        PrivateKey governor = PrivateKey.generate(Catalogue.ML_DSA_65);
        TrustList list = TrustList.newBuilder()
                .setConsortium("test")
                .setSequence(1)
                .addRoots(TrustedRoot.newBuilder()
                        .setCertificate(ByteString.copyFrom(PkiFile.of(root.getBytes(UTF_8))
                                .certificates()
                                .getFirst()
                                .der()))
                        .setOrganisation("Org1MSP")
                        .addNames(ByteString.copyFrom(Name.parse("O=test").der())))
                .setPolicy(Policy.newBuilder().setMinimumLevel(3))
                .addGovernanceKeys(ByteString.copyFrom(governor.publicKey().encoded()))
                .setThreshold(1)
                .build();
        return service.pin(TrustListFile.write(Consortium.sign(list, List.of(governor))));
    }

    /** The service and a second replica, whose clocks agree. */
    static synchronized List<TestService> replicas() {
        if (replica == null) {
            replica = SERVICE.replica()
                    .with("pqtrust.ca.public-url", SERVICE.url("").toString())
                    .start();
        }
        return List.of(SERVICE, replica);
    }

    static String name(String stem) {
        return stem + "-" + NAMES.incrementAndGet();
    }

    static String subject() {
        return "O=test,CN=" + name("user");
    }

    static PrivateKey key() {
        return PrivateKey.generate(Catalogue.ML_DSA_65);
    }

    static ByteString csr(String subject, PrivateKey key) {
        return ByteString.copyFrom(
                CertificateRequest.create(Name.parse(subject), key).der());
    }

    static List<io.pqtrust.pki.x509.Certificate> chainOf(Certificate view) {
        return PkiFile.of(view.getPem().getBytes(UTF_8)).certificates();
    }

    static Certificate issue() {
        return user("").view();
    }

    static Certificate issue(String subject, Algorithm algorithm) {
        return issue(IssueCertificateRequest.newBuilder().setCsr(csr(subject, PrivateKey.generate(algorithm))));
    }

    static Certificate issue(IssueCertificateRequest.Builder request) {
        return SERVICE.call(CertificateServiceGrpc.getIssueCertificateMethod(), request.build());
    }

    static Held user(String issuer) {
        return user(issuer, "", subject());
    }

    static Held user(String issuer, String profile, String subject) {
        PrivateKey key = key();
        return new Held(
                issue(IssueCertificateRequest.newBuilder()
                        .setCsr(csr(subject, key))
                        .setIssuer(issuer)
                        .setProfile(profile)),
                key);
    }

    static Held kem(Held identity) {
        return kem(identity, PrivateKey.generate(Catalogue.ML_KEM_768));
    }

    static Held kem(Held identity, PrivateKey key) {
        return kem(identity, key, (_, _) -> ByteString.EMPTY);
    }

    /** Answers the challenge rightly, and sends with it whatever certificate the function makes. */
    static Held kem(Held identity, BiFunction<PublicKey, Enrollment, ByteString> child) {
        return kem(identity, PrivateKey.generate(Catalogue.ML_KEM_768), child);
    }

    private static Held kem(Held identity, PrivateKey key, BiFunction<PublicKey, Enrollment, ByteString> child) {
        CertificateRequest request =
                CertificateRequest.createForKem(key.publicKey(), identity.certificate(), identity.key());
        Enrollment challenge = anyone(
                EnrollmentServiceGrpc.getCreateEnrollmentMethod(),
                CreateEnrollmentRequest.newBuilder()
                        .setCsr(ByteString.copyFrom(request.der()))
                        .build());
        byte[] ciphertext = challenge.getCiphertext().toByteArray();
        return new Held(
                anyone(
                        EnrollmentServiceGrpc.getAnswerEnrollmentMethod(),
                        AnswerEnrollmentRequest.newBuilder()
                                .setId(challenge.getId())
                                .setAnswer(ByteString.copyFrom(
                                        request.challengeAnswer(key.decapsulate(ciphertext), ciphertext)))
                                .setCertificate(child.apply(key.publicKey(), challenge))
                                .build()),
                key);
    }

    static Held renew(Held old, PrivateKey key) {
        var request = CertificateRequest.create(Name.EMPTY, key);
        return new Held(
                anyone(
                        CertificateServiceGrpc.getRenewCertificateMethod(),
                        RenewCertificateRequest.newBuilder()
                                .setSerial(old.serial())
                                .setCsr(ByteString.copyFrom(request.der()))
                                .setSignature(ByteString.copyFrom(
                                        old.key().sign(HolderProof.renewal("test", old.certificate(), request))))
                                .build()),
                key);
    }

    static <Q, R> R anyone(MethodDescriptor<Q, R> method, Q request) {
        return SERVICE.call(method, request, null);
    }

    static String newIssuer() {
        return createIssuer(CreateIssuerRequest.newBuilder()).getName();
    }

    static IssuerDetails createIssuer(CreateIssuerRequest.Builder request) {
        return SERVICE.call(
                IssuerServiceGrpc.getCreateIssuerMethod(),
                request.setName(name("issuer")).build());
    }

    static IssuerDetails details(String issuer) {
        return SERVICE.call(
                IssuerServiceGrpc.getGetIssuerMethod(),
                GetIssuerRequest.newBuilder().setName(issuer).build());
    }

    static Certificate revoke(String serial, RevocationReason reason) {
        return SERVICE.call(
                CertificateServiceGrpc.getRevokeCertificateMethod(),
                RevokeCertificateRequest.newBuilder()
                        .setSerial(serial)
                        .setReason(reason)
                        .build());
    }

    static Certificate release(String serial) {
        return SERVICE.call(
                CertificateServiceGrpc.getReleaseCertificateMethod(),
                ReleaseCertificateRequest.newBuilder().setSerial(serial).build());
    }

    static Verification verify(String serial) {
        return anyone(
                CertificateServiceGrpc.getVerifyCertificateMethod(),
                VerifyCertificateRequest.newBuilder().setSerial(serial).build());
    }

    static String status(Held held) {
        return FieldText.of(anyone(
                        CertificateServiceGrpc.getGetCertificateStatusMethod(),
                        GetCertificateStatusRequest.newBuilder()
                                .setSerial(held.serial())
                                .build())
                .getCertificate()
                .getStatus());
    }

    static HttpResponse<byte[]> fetch(URI address) {
        try {
            return HTTP.send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofByteArray());
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The JDK's reading of a certificate, which shares no code with ours. */
    static X509Certificate jdk(io.pqtrust.pki.x509.Certificate certificate) {
        try {
            return (X509Certificate) CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(certificate.der()));
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }

    /** The CRL at the address in the certificate, as the JDK reads and verifies it. */
    static X509CRL crlOf(Held held) {
        CRLDistPoint points = CRLDistPoint.fromExtensions(org.bouncycastle.asn1.x509.Certificate.getInstance(
                        held.certificate().der())
                .getTBSCertificate()
                .getExtensions());
        String address = GeneralNames.getInstance(
                        points.getDistributionPoints()[0].getDistributionPoint().getName())
                .getNames()[0]
                .getName()
                .toString();
        try {
            var crl = (X509CRL) CertificateFactory.getInstance("X.509")
                    .generateCRL(
                            new ByteArrayInputStream(fetch(URI.create(address)).body()));
            crl.verify(jdk(held.chain().get(1)).getPublicKey());
            return crl;
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }

    static void awaitListed(Held held, boolean listed) {
        await().atMost(Duration.ofMinutes(1)).until(() -> crlOf(held).isRevoked(jdk(held.certificate())) == listed);
    }

    /** Makes the calls all at once, and returns their results in order. */
    static <T> List<T> together(int callers, IntFunction<T> call) {
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            return IntStream.range(0, callers)
                    .mapToObj(caller -> CompletableFuture.supplyAsync(() -> call.apply(caller), threads))
                    .toList()
                    .stream()
                    .map(CompletableFuture::join)
                    .toList();
        }
    }
}

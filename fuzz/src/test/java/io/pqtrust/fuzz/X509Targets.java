package io.pqtrust.fuzz;

import static io.pqtrust.fuzz.Target.attempt;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Signer;
import io.pqtrust.pki.Mutations;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.OfflineVerifier;
import io.pqtrust.pki.receipt.ReceiptKey;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.CertificatePath;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.KeyPurpose;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.NamePatterns;
import io.pqtrust.pki.x509.NameQuery;
import io.pqtrust.pki.x509.OcspQuery;
import io.pqtrust.pki.x509.OcspRequest;
import io.pqtrust.pki.x509.OcspResponseDraft;
import io.pqtrust.pki.x509.RevocationList;
import io.pqtrust.pki.x509.RevocationListDraft;
import io.pqtrust.pki.x509.X509Details;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.stream.Stream;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERSet;
import org.bouncycastle.asn1.pkcs.Attribute;
import org.bouncycastle.asn1.pkcs.CertificationRequestInfo;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralSubtree;
import org.bouncycastle.asn1.x509.NameConstraints;
import org.bouncycastle.cert.X509CertificateHolder;

/** Certificates, requests, CRLs, OCSP and names. The keys are classical where they can be, since those are small. */
final class X509Targets {
    private static final Instant NOW = Targets.NOW;
    private static final Instant END = NOW.plus(Duration.ofDays(36_500));

    final PrivateKey key = PrivateKey.generate(Catalogue.named("Ed25519"));
    private final PrivateKey pair = PrivateKey.generate(Catalogue.named("Alt-ECDSA-P256-ML-DSA-44"));
    private final PublicKey kemKey = PrivateKey.generate(Catalogue.ML_KEM_512).publicKey();
    private final Name subject = Name.parse("C=DE,O=Bank A,OU=Zoë+L=Köln,CN=Alice,E=alice@a.example");

    final Certificate root = authority("CN=Root", key).selfSign(key);
    private final Certificate pairedRoot = authority("CN=Paired", pair).selfSign(pair);
    private final Certificate confined = authority("CN=Confined", key)
            .with(Extension.nameConstraints, true, new NameConstraints(subtrees("example"), subtrees("b.example")))
            .sign(root, key);
    final Certificate server = CertificateDraft.signing(subject, key.publicKey(), NOW, END)
            .naming(Stream.of("DNS:a.example", "IP:192.0.2.1", "URI:https://a.example/x")
                    .map(AltName::parse)
                    .toList())
            .forPurposes(List.of(KeyPurpose.SERVER))
            .checkedAt(URI.create("https://a.example/crl"), URI.create("https://a.example/ocsp"))
            .sign(confined, key);
    private final Certificate delegated = CertificateDraft.identity(
                    subject, key.publicKey(), UUID.randomUUID(), NOW, END)
            .delegating()
            .sign(root, key);
    private final Certificate kem =
            CertificateDraft.kem(delegated, kemKey, NOW, END).sign(delegated, key);
    private final List<Certificate> all = List.of(root, pairedRoot, confined, server, delegated, kem);

    List<Target> all() throws IOException {
        var query = new OcspQuery(server, root);
        return List.of(
                Target.of("certificate", all.stream().map(Certificate::der).toList(), this::certificate),
                Target.of(
                        "request",
                        List.of(
                                request(),
                                CertificateRequest.createForAuthority(subject, pair)
                                        .der(),
                                CertificateRequest.createForKem(kemKey, delegated, key)
                                        .der()),
                        this::request),
                Target.of("crl", List.of(crl(root, key), crl(pairedRoot, pair)), this::crl),
                Target.of("ocsp-request", List.of(query.der()), der -> answer(der)),
                Target.of("ocsp-response", List.of(answer(query.der())), query::requireGood),
                Target.of("name", List.of(subject.der()), der -> use(Name.decode(der))));
    }

    /** Also under a good signature, so that the checks behind that one are reached, as a subject and as an issuer. */
    private void certificate(byte[] der) {
        Certificate read = Certificate.decodeWithAnySerial(der);
        assertThat(read.der()).isEqualTo(der);
        Certificate signed = Certificate.decodeWithAnySerial(Mutations.signedAgain(der, key));
        var verifier = new OfflineVerifier(Trust.ofRoots(List.of(root, pairedRoot)), List.of(), NOW);
        verifier.verify(read, all);
        verifier.verify(signed, all);
        attempt(
                read::altNames,
                read::purposes,
                () -> X509Details.of(read),
                () -> use(read.subject()),
                () -> CertificatePath.verify(List.of(server, signed, root)),
                () -> CertificatePath.verify(List.of(kem, signed, root)),
                () -> CertificateDraft.signing(subject, key.publicKey(), NOW, END)
                        .conforming(List.of(read))
                        .sign(read, key),
                () -> new RevocationListDraft().sign(read, key, 1, NOW, END),
                () -> ReceiptKey.require(signed, List.of(root), Trust.ofRoots(List.of(root))));
    }

    /** Whatever a CA signs from a request must be readable afterwards. */
    private void request(byte[] der) {
        CertificateRequest read = CertificateRequest.decode(der);
        attempt(
                () -> read.requireSignedBy(read.publicKey()),
                () -> read.requireSignedBy(key.publicKey()),
                () -> X509Details.of(read));
        List<AltName> names = read.allAltNames(Optional.empty());
        Certificate issued = CertificateDraft.signing(read.subject(), key.publicKey(), NOW, END)
                .naming(names)
                .conforming(List.of(root))
                .sign(root, key);
        assertThat(Problems.refusal(() -> Certificate.decode(issued.der()).altNames()))
                .isEmpty();
    }

    private void crl(byte[] der) {
        RevocationList list = RevocationList.decode(der);
        attempt(
                list::signatureAlgorithm,
                () -> list.isSignedBy(key.publicKey()),
                () -> list.isSignedBy(pair.publicKey()),
                () -> list.requireGood(server, NOW),
                () -> list.requireGood(kem, NOW));
    }

    private byte[] answer(byte[] der) {
        OcspRequest request = OcspRequest.decode(der);
        var response = new OcspResponseDraft(request, NOW, END);
        for (OcspRequest.Question question : request.questions()) {
            if (question.serial().isPresent() && question.names(root)) {
                response.good(question);
            } else {
                response.unknown(question);
            }
        }
        return response.sign(root, key);
    }

    static void use(Name name) {
        assertThat(name + " " + name.searchTerms().size()).doesNotContainPattern("\\p{Cc}");
        assertThat(name.matches(Name.decode(name.der()))).isTrue();
        attempt(
                name::mailboxes,
                name::namesHost,
                () -> NameQuery.terms(name),
                () -> name.withCommonName("x"),
                () -> NamePatterns.of(List.of("O=Bank *,CN=*")).firstRefused(name, List.of()));
    }

    byte[] request() throws IOException {
        var attribute = new Attribute(
                PKCSObjectIdentifiers.pkcs_9_at_extensionRequest,
                new DERSet(new X509CertificateHolder(server.der()).getExtensions()));
        var info = new CertificationRequestInfo(
                X500Name.getInstance(subject.der()), key.publicKey().info(), new DERSet(attribute));
        return Mutations.signedAgain(new DERSequence(info).getEncoded(), key);
    }

    byte[] crl(Certificate issuer, Signer signer) {
        var draft = new RevocationListDraft();
        draft.add(server.serial(), NOW, RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
        draft.add(delegated.serial(), END, RevocationReason.REVOCATION_REASON_UNSPECIFIED);
        return draft.sign(issuer, signer, 1, NOW, END);
    }

    private static CertificateDraft authority(String name, PrivateKey key) {
        return CertificateDraft.authority(Name.parse(name), key.publicKey(), OptionalInt.of(2), NOW, END);
    }

    private static GeneralSubtree[] subtrees(String domain) {
        Stream<GeneralName> hosts = Stream.of(
                new GeneralName(GeneralName.dNSName, domain),
                new GeneralName(GeneralName.rfc822Name, "." + domain),
                new GeneralName(GeneralName.uniformResourceIdentifier, "." + domain),
                new GeneralName(GeneralName.iPAddress, domain.contains(".") ? "198.51.100.0/24" : "192.0.2.0/24"),
                new GeneralName(new X500Name(domain.contains(".") ? "C=FR" : "C=DE")));
        return hosts.map(GeneralSubtree::new).toArray(GeneralSubtree[]::new);
    }
}

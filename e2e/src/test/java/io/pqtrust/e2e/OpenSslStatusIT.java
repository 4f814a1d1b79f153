package io.pqtrust.e2e;

import static io.pqtrust.e2e.OpenSslIT.openssl;
import static io.pqtrust.e2e.Timeouts.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Pem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** OpenSSL as the judge of CRLs, OCSP answers and the chains that issuers' keys make. */
@StackTest
@Tag("openssl")
class OpenSslStatusIT {
    private final Stack stack;

    @TempDir
    Path dir;

    OpenSslStatusIT(Stack stack) {
        this.stack = stack;
    }

    @Test
    void its_crl_check_and_its_ocsp_client_agree_on_good_revoked_and_cascaded_certificates() throws IOException {
        String issuer = new TrustListEditor(stack).issuer(Catalogue.ML_DSA_65);
        Wallet good = enroll(issuer, "identity");
        Wallet revoked = enroll(issuer, "identity");
        stack.cli().json(0, "cert", "revoke", revoked.identity().serial(), "--reason", "key-compromise");

        for (CertificateChain credential : List.of(revoked.identity(), revoked.kem())) {
            assertThat(ocsp(credential)).contains(": revoked", "Reason: keyCompromise");
            awaitCrlCheck(credential, "error 23 at 0 depth lookup: certificate revoked");
            assertThat(stack.cli()
                            .json(1, "cert", "ocsp", write("chain.pem", credential.pem()))
                            .get("code")
                            .stringValue())
                    .isEqualTo("certificate-revoked");
        }
        for (CertificateChain credential : List.of(good.identity(), good.kem())) {
            assertThat(ocsp(credential)).contains(": good");
            awaitCrlCheck(credential, ": OK");
        }

        stack.cli().json(0, "cert", "revoke", good.identity().chain().get(1).serial(), "--reason", "ca-compromise");

        assertThat(ocsp(good.kem())).contains(": revoked", "Reason: cACompromise");
        awaitCrlCheck(good.kem(), "error 23 at 1 depth lookup: certificate revoked");
    }

    @Test
    void it_accepts_a_delegated_chain() throws IOException {
        CertificateChain kem = enroll("default", "delegated").kem();
        Path chain = write("chain.pem", kem.pem());

        assertThat(kem.chain()).hasSize(4);
        openssl("verify", "-x509_strict", "-trusted", stack.setting("PQTRUST_TRUST"), "-untrusted", chain, chain)
                .exited(0);
    }

    @Test
    void an_intermediate_under_its_offline_root_serves_users_who_exchange_keys() throws IOException {
        String issuer = stack.name("online");
        Path root = dir.resolve("root.pem");
        Path key = dir.resolve("root.key");
        Path csr = dir.resolve("issuer.csr");
        Path signed = dir.resolve("issuer.pem");
        openssl(
                        "req",
                        "-x509",
                        "-config",
                        "/dev/null",
                        "-newkey",
                        "ML-DSA-87",
                        "-noenc",
                        "-keyout",
                        key,
                        "-out",
                        root,
                        "-days",
                        "900",
                        "-subj",
                        "/CN=Offline " + issuer,
                        "-addext",
                        "subjectKeyIdentifier=hash",
                        "-addext",
                        "basicConstraints=critical,CA:TRUE",
                        "-addext",
                        "keyUsage=critical,keyCertSign,cRLSign")
                .exited(0);
        stack.cli().json(0, "issuer", "create", issuer, "--external", csr);
        openssl(
                        "x509",
                        "-req",
                        "-in",
                        csr,
                        "-CA",
                        root,
                        "-CAkey",
                        key,
                        "-copy_extensions",
                        "copy",
                        "-days",
                        "800",
                        "-out",
                        signed)
                .exited(0);
        stack.cli().json(0, "issuer", "import", issuer, root, signed);
        stack.cli()
                .json(
                        0,
                        "trust",
                        "change",
                        "--add-root",
                        root,
                        "--allow-any-name",
                        "--offline",
                        "--organisation",
                        "Org1MSP");

        try (PqTrust client = stack.clientSettings()
                .trust(Path.of(stack.setting("PQTRUST_TRUST_LIST")))
                .build()) {
            Wallet user = client.enroll(
                            issuer, EnrollmentOptions.of("CN=" + issuer).withIssuer(issuer))
                    .wallet();
            SharedKey sent = client.session(stack.enroll("alice").wallet().name())
                    .send(user.identity().serial());

            assertThat(client.session(issuer).receive(sent.id()).key()).isEqualTo(sent.key());
            Path chain = write("chain.pem", user.kem().pem());
            openssl("verify", "-x509_strict", "-trusted", root, "-untrusted", chain, chain)
                    .exited(0);
        }
    }

    @Test
    void it_follows_cross_certificates_both_ways() throws IOException {
        String root = stack.name("root");
        Path cross = dir.resolve("cross.pem");
        stack.cli().json(0, "issuer", "create", root, "--root");
        List<Certificate> before = issueUnder(root);
        stack.cli().json(0, "issuer", "rollover", root);
        List<Certificate> after = issueUnder(root);
        stack.cli().json(0, "issuer", "cross", root, "-o", cross);
        // Until the trust list names them, these roots' records would keep the stack from settling.
        Stream.of(before, after).forEach(chain -> new TrustListEditor(stack).admit(chain.getLast()));

        for (List<List<Certificate>> pair : List.of(List.of(before, after), List.of(after, before))) {
            Path trusted = write("trusted.pem", pair.getFirst().getLast().pem());
            Path leaf = write("leaf.pem", pair.getLast().getFirst().pem());
            openssl("verify", "-x509_strict", "-trusted", trusted, "-untrusted", cross, leaf)
                    .exited(0);
            openssl("verify", "-trusted", trusted, leaf).exited(2);
        }
    }

    private List<Certificate> issueUnder(String issuer) {
        var request = IssueCertificateRequest.newBuilder()
                .setIssuer(issuer)
                .setCsr(ByteString.copyFrom(stack.request("leaf").der()))
                .build();
        return PkiFile.of(stack.client()
                        .certificates()
                        .issue(request)
                        .getPemBytes()
                        .toByteArray())
                .chain();
    }

    private Wallet enroll(String issuer, String profile) {
        String name = stack.name("user");
        return stack.client()
                .enroll(
                        name,
                        EnrollmentOptions.of("O=Bank A,CN=" + name)
                                .withIssuer(issuer)
                                .withProfile(profile))
                .wallet();
    }

    /** Asks at the address that the certificate gives. */
    private String ocsp(CertificateChain credential) throws IOException {
        Path leaf = write("leaf.pem", credential.certificate().pem());
        String address = openssl("x509", "-in", leaf, "-noout", "-ocsp_uri")
                .exited(0)
                .out()
                .strip();
        assertThat(address).isEqualTo(stack.setting("PQTRUST_CA_URL") + "/v1/ocsp");
        ProcessResult answer = openssl(
                        "ocsp",
                        "-issuer",
                        write("issuer.pem", credential.chain().get(1).pem()),
                        "-cert",
                        leaf,
                        "-url",
                        address,
                        "-CAfile",
                        stack.setting("PQTRUST_TRUST"))
                .exited(0);
        assertThat(answer.err()).contains("Response verify OK").doesNotContain("WARNING");
        return answer.out();
    }

    private void awaitCrlCheck(CertificateChain credential, String verdict) throws IOException {
        Path chain = write("chain.pem", credential.pem());
        String issuer = stack.client().certificates().get(credential.serial()).getIssuer();
        await("OpenSSL to say " + verdict).untilAsserted(() -> {
            Path crls = write(
                    "crls.pem",
                    Stream.of(issuer, "root")
                            .map(name -> Pem.encode(
                                    "X509 CRL", stack.client().issuers().crl(name)))
                            .collect(Collectors.joining()));
            ProcessResult check = openssl(
                    "verify",
                    "-x509_strict",
                    "-crl_check_all",
                    "-CRLfile",
                    crls,
                    "-trusted",
                    stack.setting("PQTRUST_TRUST"),
                    "-untrusted",
                    chain,
                    chain);
            assertThat(check.out() + check.err()).contains(verdict);
        });
    }

    private Path write(String name, String content) throws IOException {
        return Files.writeString(dir.resolve(name), content);
    }
}

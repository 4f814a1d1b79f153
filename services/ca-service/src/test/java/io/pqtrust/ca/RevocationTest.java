package io.pqtrust.ca;

import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_CERTIFICATE_HOLD;
import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_KEY_COMPROMISE;
import static io.pqtrust.ca.TestCa.SERVICE;
import static io.pqtrust.ca.TestCa.anyone;
import static io.pqtrust.ca.TestCa.awaitListed;
import static io.pqtrust.ca.TestCa.createIssuer;
import static io.pqtrust.ca.TestCa.crlOf;
import static io.pqtrust.ca.TestCa.csr;
import static io.pqtrust.ca.TestCa.details;
import static io.pqtrust.ca.TestCa.fetch;
import static io.pqtrust.ca.TestCa.issue;
import static io.pqtrust.ca.TestCa.jdk;
import static io.pqtrust.ca.TestCa.kem;
import static io.pqtrust.ca.TestCa.key;
import static io.pqtrust.ca.TestCa.newIssuer;
import static io.pqtrust.ca.TestCa.release;
import static io.pqtrust.ca.TestCa.revoke;
import static io.pqtrust.ca.TestCa.status;
import static io.pqtrust.ca.TestCa.subject;
import static io.pqtrust.ca.TestCa.user;
import static io.pqtrust.pki.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.IssuerDetails;
import io.pqtrust.api.ca.v1.ListCertificatesRequest;
import io.pqtrust.api.ca.v1.PostOcspRequest;
import io.pqtrust.api.ca.v1.RevocationServiceGrpc;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.ca.TestCa.Held;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.x509.OcspQuery;
import io.pqtrust.pki.x509.RevocationList;
import java.net.URLEncoder;
import java.security.cert.CRLReason;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ocsp.OCSPResponse;
import org.bouncycastle.asn1.ocsp.OCSPResponseStatus;
import org.junit.jupiter.api.Test;

class RevocationTest {
    @Test
    void a_hold_reaches_the_kem_certificate_in_every_view_and_its_release_clears_them() {
        Held identity = user("");
        Held kem = kem(identity);

        revoke(identity.serial(), REVOCATION_REASON_CERTIFICATE_HOLD);

        assertThat(List.of(status(kem), ocsp(kem))).containsExactly("held", "certificate-held");
        awaitListed(kem, true);
        assertThat(crlOf(kem).getRevokedCertificate(jdk(kem.certificate())).getRevocationReason())
                .isEqualTo(CRLReason.CERTIFICATE_HOLD);
        assertRefused(
                ProblemCode.CERTIFICATE_HELD, "through certificate " + identity.serial(), () -> release(kem.serial()));

        assertThat(release(identity.serial())).isEqualTo(release(identity.serial()));

        assertThat(List.of(status(kem), ocsp(kem), ocsp(identity))).containsExactly("active", "", "");
        awaitListed(identity, false);
        awaitListed(kem, false);
    }

    @Test
    void a_revocation_is_final() {
        Held user = user("");
        revoke(user.serial(), REVOCATION_REASON_CERTIFICATE_HOLD);
        revoke(user.serial(), REVOCATION_REASON_KEY_COMPROMISE);

        assertRefused(ProblemCode.CERTIFICATE_REVOKED, "final", () -> release(user.serial()));
        assertThat(ocsp(user)).isEqualTo("certificate-revoked");
    }

    @Test
    void an_unknown_serial_is_an_error() {
        assertRefused(
                ProblemCode.UNKNOWN_CERTIFICATE,
                "0badc0de",
                () -> revoke("0badc0de", REVOCATION_REASON_KEY_COMPROMISE));
    }

    @Test
    void ocsp_and_search_follow_a_revoked_issuer() {
        String issuer = newIssuer();
        Held user = user(issuer);
        var revoked = ListCertificatesRequest.newBuilder()
                .setIssuer(issuer)
                .setStatus(CertificateStatus.CERTIFICATE_STATUS_REVOKED)
                .build();
        assertThat(SERVICE.call(CertificateServiceGrpc.getListCertificatesMethod(), revoked)
                        .getCertificatesCount())
                .isZero();

        revoke(details(issuer).getCertificate().getSerial(), RevocationReason.REVOCATION_REASON_CA_COMPROMISE);

        assertThat(ocsp(user)).isEqualTo("certificate-revoked");
        assertThat(SERVICE.call(CertificateServiceGrpc.getListCertificatesMethod(), revoked)
                        .getCertificatesCount())
                .isOne();
    }

    @Test
    void ocsp_vouches_for_nothing_that_the_issuer_did_not_sign() {
        Held user = user("");
        Held other = user(newIssuer());
        var foreign = new OcspQuery(other.certificate(), user.chain().get(1));
        var stranger = new OcspQuery(user.certificate(), other.certificate());

        assertRefused(ProblemCode.UNKNOWN_CERTIFICATE, "does not know", () -> foreign.requireGood(post(foreign.der())));
        assertRefused(ProblemCode.UNKNOWN_ISSUER, "does not answer", () -> stranger.requireGood(post(stranger.der())));
        byte[] forAnotherQuery =
                post(new OcspQuery(user.certificate(), user.chain().get(1)).der());
        assertRefused(
                ProblemCode.BAD_SIGNATURE,
                "this query",
                () -> new OcspQuery(user.certificate(), user.chain().get(1)).requireGood(forAnotherQuery));
        assertThat(Stream.of(
                        new byte[0], new byte[] {0x30, 0}, user.certificate().der()))
                .allSatisfy(junk -> assertThat(OCSPResponse.getInstance(post(junk))
                                .getResponseStatus()
                                .getIntValue())
                        .isEqualTo(OCSPResponseStatus.MALFORMED_REQUEST));
    }

    @Test
    void ocsp_by_get_takes_base64_whether_or_not_it_is_escaped() {
        Held user = user("");
        OcspQuery query = Stream.generate(
                        () -> new OcspQuery(user.certificate(), user.chain().get(1)))
                .filter(candidate ->
                        base64(candidate).contains("//") && base64(candidate).contains("+"))
                .findFirst()
                .orElseThrow();

        for (String spelling : List.of(base64(query), URLEncoder.encode(base64(query), UTF_8))) {
            var answer = fetch(SERVICE.url("/v1/ocsp/" + spelling));
            assertThat(answer.headers().firstValue("Content-Type")).contains("application/ocsp-response");
            query.requireGood(answer.body());
        }
    }

    @Test
    void a_crl_is_replaced_before_it_lapses_and_drops_what_has_long_expired() {
        String issuer = newIssuer();
        PrivateKey key = key();
        Held brief = new Held(
                issue(IssueCertificateRequest.newBuilder()
                        .setCsr(csr(subject(), key))
                        .setIssuer(issuer)
                        .setValidity("1h")),
                key);
        revoke(brief.serial(), REVOCATION_REASON_KEY_COMPROMISE);
        awaitListed(brief, true);

        for (boolean listed : List.of(true, false)) {
            SERVICE.clock().advance(Duration.ofDays(2));
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> crlOf(brief)
                            .getNextUpdate()
                            .toInstant()
                            .isAfter(SERVICE.clock().instant()));
            assertThat(crlOf(brief).isRevoked(jdk(brief.certificate()))).isEqualTo(listed);
        }
    }

    @Test
    void a_paired_keys_crl_carries_both_signatures() {
        IssuerDetails paired = createIssuer(CreateIssuerRequest.newBuilder().setAlgorithm("Alt-ECDSA-P256-ML-DSA-65"));
        Held user = user(paired.getName());

        assertThat(RevocationList.decode(fetch(SERVICE.url("/v1/issuers/" + paired.getName() + "/crl"))
                                .body())
                        .isSignedBy(user.chain().get(1).publicKey()))
                .isTrue();
        assertThat(crlOf(user).getNonCriticalExtensionOIDs()).contains("2.5.29.74");
    }

    private static String base64(OcspQuery query) {
        return Base64.getEncoder().encodeToString(query.der());
    }

    private static String ocsp(Held held) {
        var query = new OcspQuery(held.certificate(), held.chain().get(1));
        return Problems.verification(() -> query.requireGood(post(query.der()))).getCode();
    }

    private static byte[] post(byte[] request) {
        return anyone(
                        RevocationServiceGrpc.getPostOcspMethod(),
                        PostOcspRequest.newBuilder()
                                .setRequest(ByteString.copyFrom(request))
                                .build())
                .getResponse()
                .toByteArray();
    }
}

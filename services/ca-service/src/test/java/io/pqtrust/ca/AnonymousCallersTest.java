package io.pqtrust.ca;

import static io.pqtrust.ca.TestCa.SERVICE;
import static io.pqtrust.ca.TestCa.csr;
import static io.pqtrust.ca.TestCa.key;
import static io.pqtrust.ca.TestCa.subject;
import static io.pqtrust.ca.TestCa.user;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.PostOcspRequest;
import io.pqtrust.api.ca.v1.RenewCertificateRequest;
import io.pqtrust.api.ca.v1.RevocationServiceGrpc;
import io.pqtrust.ca.TestCa.Held;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.kit.RawCall;
import io.pqtrust.kit.TestService;
import io.pqtrust.pki.record.HolderProof;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.OcspQuery;
import java.time.Duration;
import java.util.Base64;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A replica on which one use of a key is an address's whole share of work for a minute. */
@Tag("slow")
class AnonymousCallersTest {
    private static final String LIMIT = "PQTRUST_LIMIT_ADDRESS_WORK";
    private static TestService replica;

    private final Held alice = user("");
    private final OcspQuery query =
            new OcspQuery(alice.certificate(), alice.chain().get(1));

    @BeforeAll
    static void start() {
        replica = SERVICE.replica()
                .with("pqtrust.limit.address-work", "1ns")
                .with("pqtrust.limit.proxies", "127.0.0.1")
                .start();
    }

    @AfterAll
    static void stop() {
        replica.close();
    }

    @BeforeEach
    void payOff() {
        SERVICE.clock().advance(Duration.ofMinutes(1));
    }

    @Test
    void ocsp_signs_only_within_an_addresss_share_while_cheap_calls_tokens_and_other_addresses_go_on() {
        String byGet = "GET /v1/ocsp/" + Base64.getUrlEncoder().encodeToString(query.der());
        assertThat(ocsp().size()).isGreaterThan(3000);

        assertRefused(ProblemCode.RATE_LIMITED, LIMIT, this::ocsp);
        assertThat(new RawCall(replica.url(""), byGet).isProblem(429, "rate-limited", LIMIT))
                .containsPattern("Retry-After: [1-6][0-9]\r\n");
        assertThat(new RawCall(replica.url(""), byGet, "X-Forwarded-For: 192.0.2.1").answer())
                .startsWith("HTTP/1.1 200");
        assertThat(TestCa.fetch(replica.url("/v1/issuers/default/certificate")).statusCode())
                .isEqualTo(200);
        replica.call(
                CertificateServiceGrpc.getIssueCertificateMethod(),
                IssueCertificateRequest.newBuilder()
                        .setCsr(csr(subject(), key()))
                        .build());

        payOff();
        assertThat(ocsp().size()).isGreaterThan(3000);
    }

    @Test
    void a_forged_renewal_uses_up_the_share_and_a_holders_does_not() {
        renew(alice.key());
        renew(alice.key());

        assertRefused(ProblemCode.CHALLENGE_FAILED, "does not verify", () -> renew(key()));
        assertRefused(ProblemCode.RATE_LIMITED, LIMIT, () -> renew(key()));
    }

    private ByteString ocsp() {
        var request = PostOcspRequest.newBuilder().setRequest(ByteString.copyFrom(query.der()));
        return replica.call(RevocationServiceGrpc.getPostOcspMethod(), request.build(), null)
                .getResponse();
    }

    private void renew(PrivateKey signer) {
        var request = CertificateRequest.create(Name.EMPTY, alice.key());
        replica.call(
                CertificateServiceGrpc.getRenewCertificateMethod(),
                RenewCertificateRequest.newBuilder()
                        .setSerial(alice.serial())
                        .setCsr(ByteString.copyFrom(request.der()))
                        .setSignature(ByteString.copyFrom(
                                signer.sign(HolderProof.renewal("test", alice.certificate(), request))))
                        .build(),
                null);
    }
}

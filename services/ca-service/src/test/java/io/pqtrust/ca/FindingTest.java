package io.pqtrust.ca;

import static io.pqtrust.ca.TestCa.SERVICE;
import static io.pqtrust.ca.TestCa.csr;
import static io.pqtrust.ca.TestCa.details;
import static io.pqtrust.ca.TestCa.issue;
import static io.pqtrust.ca.TestCa.kem;
import static io.pqtrust.ca.TestCa.key;
import static io.pqtrust.ca.TestCa.name;
import static io.pqtrust.ca.TestCa.newIssuer;
import static io.pqtrust.ca.TestCa.renew;
import static io.pqtrust.ca.TestCa.revoke;
import static io.pqtrust.ca.TestCa.subject;
import static io.pqtrust.ca.TestCa.user;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.grpc.MethodDescriptor;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.access.v1.CreateTokenRequest;
import io.pqtrust.api.access.v1.Role;
import io.pqtrust.api.access.v1.TokenServiceGrpc;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.ca.v1.CodeServiceGrpc;
import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.ca.v1.CreateCustodyRequest;
import io.pqtrust.api.ca.v1.CustodyServiceGrpc;
import io.pqtrust.api.ca.v1.GetCertificateRequest;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.ListCertificatesRequest;
import io.pqtrust.api.ca.v1.ReleaseCertificateRequest;
import io.pqtrust.api.ca.v1.RevokeCertificateRequest;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.ca.TestCa.Held;
import io.pqtrust.ca.store.KeyIndex;
import io.pqtrust.ca.store.SubjectIndex;
import io.pqtrust.kit.call.CallContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class FindingTest {
    private final String issuer = newIssuer();

    @Test
    void a_subject_is_found_by_a_part_or_by_whole_attributes_and_its_text_is_never_a_pattern() {
        Held zoe = user(issuer, "", "O=test,OU=Risk,CN=Zoë Müller");
        Held percent = user(issuer, "", "O=test,OU=Risk 2,CN=100% a_b");

        assertThat(found(filter().setSubject("ZOE\u0308  mül"))).containsExactly(zoe.serial());
        assertThat(found(filter().setSubject("ou=risk, O=Test"))).containsExactly(zoe.serial());
        assertThat(found(filter().setSubject("risk"))).containsExactly(percent.serial(), zoe.serial());
        assertThat(found(filter().setSubject("%"))).containsExactly(percent.serial());
        assertThat(found(filter().setSubject("z_"))).isEmpty();
        assertThat(found(filter().setSubject("\\' OR true --"))).isEmpty();
    }

    @Test
    void a_certificate_is_found_once_both_before_and_after_it_is_indexed() {
        SERVICE.jdbc().sql("""
                CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
                CREATE TRIGGER skip BEFORE UPDATE OF indexed ON certificates
                FOR EACH ROW WHEN (NEW.names LIKE '%latecomer%' AND NOT NEW.digest) EXECUTE FUNCTION skip()""").update();
        Held late = user(issuer, "", "O=test,CN=Latecomer");
        Runnable find = () -> {
            assertThat(found(filter().setSubject("tecome"))).containsExactly(late.serial());
            assertThat(found(filter().setSubject("CN=latecomer"))).containsExactly(late.serial());
            assertThat(SERVICE.bean(KeyIndex.class).certificatesFor(late.key().publicKey(), CallContext.internal()))
                    .hasSize(1);
            assertThat(SERVICE.bean(SubjectIndex.class)
                            .newest(late.certificate().subject(), List.of(), _ -> true, CallContext.internal()))
                    .isPresent();
        };
        try {
            find.run();
            assertThat(unindexed()).isOne();
        } finally {
            SERVICE.jdbc().sql("DROP FUNCTION skip CASCADE").update();
        }
        user(issuer, "private", subject());

        await().atMost(Duration.ofMinutes(1)).until(() -> unindexed() == 0);
        find.run();
    }

    @Test
    void a_name_that_is_longer_than_an_index_takes_is_stored_and_found() {
        String street = new Random(1)
                .ints(3500, 'a', 'z' + 1)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
        Held far = user(issuer, "", "O=test,STREET=" + street + ",CN=Far");

        assertThat(found(filter().setSubject("CN=far"))).containsExactly(far.serial());
    }

    @Test
    void a_name_is_paged_through_whole_whether_it_is_common_or_rare_among_the_newest() {
        List<String> wanted = new ArrayList<>();
        for (int i = 0; i < 24; i++) {
            boolean matches = i < 3 || i > 20;
            String serial = user(issuer, "", "O=test,OU=" + (matches ? issuer : "other") + ",CN=A")
                    .serial();
            if (matches) {
                wanted.addFirst(serial);
            }
        }

        List<String> paged = new ArrayList<>();
        var request = filter().setSubject("OU=" + issuer).setLimit(1);
        do {
            var page = SERVICE.call(CertificateServiceGrpc.getListCertificatesMethod(), request.build());
            page.getCertificatesList().forEach(found -> paged.add(found.getSerial()));
            request.setCursor(page.getNextCursor());
        } while (!request.getCursor().isEmpty());

        assertThat(paged).isEqualTo(wanted);
    }

    @Test
    void status_algorithm_and_expiry_narrow_the_list() {
        Held held = user(issuer);
        Held heldKem = kem(held);
        Held good = user(issuer);
        String brief = issue(IssueCertificateRequest.newBuilder()
                        .setIssuer(issuer)
                        .setCsr(csr(subject(), key()))
                        .setValidity("1h"))
                .getSerial();
        revoke(held.serial(), RevocationReason.REVOCATION_REASON_CERTIFICATE_HOLD);

        assertThat(found(filter().setStatus(CertificateStatus.CERTIFICATE_STATUS_HELD)))
                .containsExactly(heldKem.serial(), held.serial());
        assertThat(found(filter().setAlgorithm("mlkem768"))).containsExactly(heldKem.serial());
        assertThat(found(filter().setUserId(held.view().getUserId()))).containsExactly(heldKem.serial(), held.serial());
        assertThat(found(filter().setExpiresBefore(
                                Timestamps.of(SERVICE.clock().instant().plus(Duration.ofDays(1))))))
                .containsExactly(brief);
        SERVICE.clock().advance(Duration.ofHours(2));
        assertThat(found(filter().setStatus(CertificateStatus.CERTIFICATE_STATUS_EXPIRED)))
                .containsExactly(brief);
        assertThat(found(filter().setStatus(CertificateStatus.CERTIFICATE_STATUS_ACTIVE)))
                .containsExactly(good.serial());
    }

    @Test
    void the_metric_counts_what_expires_soon_until_it_is_renewed_or_revoked() {
        DoubleSupplier soon = SERVICE.bean(MeterRegistry.class)
                .get("pqtrust.certificates.expiring")
                .tag("within", "30d")
                .gauge()::value;
        double before = soon.getAsDouble();
        Held user = user(issuer);
        assertThat(soon.getAsDouble()).isEqualTo(before);

        String brief = issue(IssueCertificateRequest.newBuilder()
                        .setCsr(csr(subject(), user.key()))
                        .setValidity("20d"))
                .getSerial();
        assertThat(soon.getAsDouble()).isEqualTo(before + 1);
        Held renewed = renew(
                new Held(
                        SERVICE.call(
                                CertificateServiceGrpc.getGetCertificateMethod(),
                                GetCertificateRequest.newBuilder()
                                        .setSerial(brief)
                                        .build()),
                        user.key()),
                user.key());
        assertThat(soon.getAsDouble()).isEqualTo(before + 1);
        revoke(renewed.serial(), RevocationReason.REVOCATION_REASON_UNSPECIFIED);
        assertThat(soon.getAsDouble()).isEqualTo(before);
    }

    @Test
    void a_confined_registrar_sees_and_touches_only_its_own_part() {
        Held own = user(issuer, "", "O=test,OU=Mine,CN=A");
        Held otherName = user(issuer, "", "O=test,OU=Theirs,CN=A");
        Held otherIssuer = user("", "", "O=test,OU=Mine,CN=A");
        String token =
                registrar(CreateTokenRequest.newBuilder().addIssuers(issuer).addNames("OU=Mine"));

        assertThat(SERVICE.call(
                                CertificateServiceGrpc.getListCertificatesMethod(),
                                ListCertificatesRequest.getDefaultInstance(),
                                token)
                        .getCertificatesList())
                .extracting(Certificate::getSerial)
                .containsExactly(own.serial());
        for (Held outside : List.of(otherName, otherIssuer)) {
            String subject = outside.view().getSubject();
            String by = outside.view().getIssuer();
            assertForbidden(
                    CertificateServiceGrpc.getGetCertificateMethod(),
                    GetCertificateRequest.newBuilder()
                            .setSerial(outside.serial())
                            .build(),
                    token);
            assertForbidden(
                    CertificateServiceGrpc.getRevokeCertificateMethod(),
                    RevokeCertificateRequest.newBuilder()
                            .setSerial(outside.serial())
                            .build(),
                    token);
            assertForbidden(
                    CertificateServiceGrpc.getReleaseCertificateMethod(),
                    ReleaseCertificateRequest.newBuilder()
                            .setSerial(outside.serial())
                            .build(),
                    token);
            assertForbidden(
                    CertificateServiceGrpc.getIssueCertificateMethod(),
                    IssueCertificateRequest.newBuilder()
                            .setIssuer(by)
                            .setCsr(csr(subject, key()))
                            .build(),
                    token);
            assertForbidden(
                    CodeServiceGrpc.getCreateCodeMethod(),
                    CreateCodeRequest.newBuilder()
                            .setIssuer(by)
                            .setSubject(subject)
                            .build(),
                    token);
            assertForbidden(
                    CustodyServiceGrpc.getCreateCustodyMethod(),
                    CreateCustodyRequest.newBuilder()
                            .setIssuer(by)
                            .setSubject(subject)
                            .setPassword("long enough")
                            .build(),
                    token);
        }
        assertThat(SERVICE.call(
                                CertificateServiceGrpc.getRevokeCertificateMethod(),
                                RevokeCertificateRequest.newBuilder()
                                        .setSerial(own.serial())
                                        .build(),
                                token)
                        .hasRevocation())
                .isTrue();
    }

    @Test
    void no_registrar_revokes_an_issuer() {
        var request = RevokeCertificateRequest.newBuilder()
                .setSerial(details(issuer).getCertificate().getSerial())
                .build();
        assertRefused(
                ProblemCode.FORBIDDEN,
                "only an admin",
                () -> SERVICE.call(
                        CertificateServiceGrpc.getRevokeCertificateMethod(),
                        request,
                        registrar(CreateTokenRequest.newBuilder())));
    }

    private long unindexed() {
        return SERVICE.jdbc()
                .sql("SELECT count(*) FROM certificates WHERE issuer = ? AND NOT indexed")
                .param(issuer)
                .query(Long.class)
                .single();
    }

    private static String registrar(CreateTokenRequest.Builder request) {
        return SERVICE.call(
                        TokenServiceGrpc.getCreateTokenMethod(),
                        request.setName(name("registrar"))
                                .setRole(Role.ROLE_REGISTRAR)
                                .build())
                .getToken();
    }

    private static <Q> void assertForbidden(MethodDescriptor<Q, ?> method, Q request, String token) {
        assertRefused(ProblemCode.FORBIDDEN, "your token", () -> SERVICE.call(method, request, token));
    }

    private ListCertificatesRequest.Builder filter() {
        return ListCertificatesRequest.newBuilder().setIssuer(issuer);
    }

    private static List<String> found(ListCertificatesRequest.Builder filter) {
        return SERVICE
                .call(CertificateServiceGrpc.getListCertificatesMethod(), filter.build())
                .getCertificatesList()
                .stream()
                .map(Certificate::getSerial)
                .toList();
    }
}

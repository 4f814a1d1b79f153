package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.Wallet;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Records;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each signature algorithm as issuer and identity, and each KEM in an exchange, through the ledger. It takes one quick
 * set of each family, or with {@code -Dpqtrust.algorithms=all} the whole catalogue.
 */
@StackTest
@Tag("slow")
class EveryAlgorithmIT {
    private final Stack stack;
    private final TrustListEditor governor;
    private PqTrust client;
    private String issuer;

    EveryAlgorithmIT(Stack stack) {
        this.stack = stack;
        this.governor = new TrustListEditor(stack);
    }

    @BeforeAll
    void allowEverything() {
        governor.allow(true, true);
        issuer = governor.issuer(Catalogue.ML_DSA_44);
        client = stack.client();
    }

    static Stream<Algorithm> signatures() {
        return chosen(Algorithm.Kind.SIGNATURE).filter(algorithm -> algorithm.status() != Algorithm.Status.VERIFY_ONLY);
    }

    static Stream<Algorithm> kems() {
        return chosen(Algorithm.Kind.KEM).filter(EveryAlgorithmIT::fits);
    }

    static Stream<Algorithm> oversized() {
        return Catalogue.all().stream().filter(algorithm -> !fits(algorithm));
    }

    @ParameterizedTest
    @MethodSource("signatures")
    void it_signs_as_issuer_and_as_identity(Algorithm algorithm) {
        Wallet user = exchangeWithOneself(
                options().withIssuer(governor.issuer(algorithm)).withSignature(algorithm));

        assertThat(user.identity().chain().subList(0, 2))
                .allSatisfy(certificate ->
                        assertThat(certificate.publicKey().algorithm()).isEqualTo(algorithm));
        assertThat(client.ledger().verify(user.kem().serial()).getValid()).isTrue();
        client.certificates().revoke(user.identity().serial(), RevocationReason.REVOCATION_REASON_SUPERSEDED);
        client.certificates().awaitRevocationAnchored(user.identity().serial());
        assertThat(client.ledger().verify(user.kem().serial()).getCode()).isEqualTo("certificate-revoked");
    }

    @ParameterizedTest
    @MethodSource("kems")
    void it_carries_a_key(Algorithm algorithm) {
        Wallet user = exchangeWithOneself(options().withIssuer(issuer).withKem(algorithm));

        assertThat(user.kem().certificate().publicKey().algorithm()).isEqualTo(algorithm);
    }

    @ParameterizedTest
    @MethodSource("oversized")
    void a_key_too_large_for_a_record_is_refused_before_anything_is_made(Algorithm algorithm) {
        String newest = client.certificates().list().iterator().next().getSerial();

        assertThatThrownBy(() ->
                        client.enroll("large", options().withIssuer(issuer).withKem(algorithm)))
                .isInstanceOfSatisfying(
                        RefusedException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo("too-large"))
                .hasMessageContaining("a record may have 900000");
        assertThat(client.wallets().contains("large")).isFalse();
        assertThat(client.certificates().list().iterator().next().getSerial()).isEqualTo(newest);
    }

    private EnrollmentOptions options() {
        return EnrollmentOptions.of("O=Bank A,CN=" + stack.name("user"));
    }

    private Wallet exchangeWithOneself(EnrollmentOptions options) {
        Wallet user = client.enroll(stack.name("user"), options).wallet();
        var session = client.session(user.name());
        SharedKey sent = session.send(user.identity().serial());
        assertThat(session.receive(sent.id()).key()).isEqualTo(sent.key());
        assertThat(SealedEnvelope.of(client.ledger().envelope(sent.id())).id()).isEqualTo(sent.id());
        return user;
    }

    private static boolean fits(Algorithm algorithm) {
        return algorithm.publicKeyBytes() < Records.MAX_BYTES;
    }

    private static Stream<Algorithm> chosen(Algorithm.Kind kind) {
        Stream<Algorithm> all = Catalogue.all().stream().filter(algorithm -> algorithm.kind() == kind);
        if ("all".equals(System.getProperty("pqtrust.algorithms"))) {
            return all;
        }
        Set<Algorithm.Family> seen = new HashSet<>();
        return all.filter(algorithm -> !algorithm.name().matches("SLH-DSA.*s") && seen.add(algorithm.family()));
    }
}

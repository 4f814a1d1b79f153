package io.pqtrust.pki.x509;

import static io.pqtrust.pki.TestExtensions.confinedTo;
import static io.pqtrust.pki.TestExtensions.requiringPolicy;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.Problems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.GeneralSubtree;
import org.bouncycastle.asn1.x509.NameConstraints;
import org.bouncycastle.asn1.x509.OtherName;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What is refused before signing under a root, a policy CA and an issuer, whichever of them sets the limit. */
class IssuerLimitsTest {
    private static final Instant NOW = Instant.parse("2027-01-31T12:00:00Z");
    private static final Instant END = NOW.plusSeconds(3600);
    private static final List<PrivateKey> KEYS = Stream.generate(() -> PrivateKey.generate(Catalogue.ML_DSA_44))
            .limit(4)
            .toList();

    /**
     * @param tier which CA has the limit, from 0 for the root
     * @param refusal a part of it, or empty if the draft may be signed
     */
    record Case(String name, int tier, UnaryOperator<CertificateDraft> limit, CertificateDraft draft, String refusal) {
        List<Certificate> issuers() {
            List<Certificate> chain = new ArrayList<>();
            for (int at = 0; at < 3; at++) {
                CertificateDraft ca = CertificateDraft.authority(
                                Name.parse("O=Bank,CN=Tier " + at),
                                KEYS.get(at).publicKey(),
                                OptionalInt.empty(),
                                NOW,
                                END)
                        .underPolicies(List.of(new CertificatePolicy("2.999.1")));
                ca = at == tier ? limit.apply(ca) : ca;
                chain.add(0, at == 0 ? ca.selfSign(KEYS.get(0)) : ca.sign(chain.get(0), KEYS.get(at - 1)));
            }
            return chain;
        }

        @Override
        public String toString() {
            return name + " at tier " + tier;
        }
    }

    static Stream<Case> cases() {
        UnaryOperator<CertificateDraft> hosts = ca -> confinedTo(ca, "bank.example", "secret.bank.example");
        UnaryOperator<CertificateDraft> clients = ca -> ca.forPurposes(purposes("clientAuth"));
        UnaryOperator<CertificateDraft> bank = permitting(new GeneralName(new X500Name("O=Bank")));
        UnaryOperator<CertificateDraft> mail = permitting(new GeneralName(GeneralName.rfc822Name, "bank.example"));
        UnaryOperator<CertificateDraft> network = permitting(new GeneralName(GeneralName.iPAddress, "10.0.0.0/8"));
        UnaryOperator<CertificateDraft> strict = ca -> requiringPolicy(ca, "2.999.1");
        var upn = new GeneralName(
                GeneralName.otherName,
                new OtherName(new ASN1ObjectIdentifier("1.3.6.1.4.1.311.20.2.3"), new DERUTF8String("a@bank.example")));
        String host = "for a host";
        String outside = "do not allow";
        Stream<Case> everyTier = IntStream.range(0, 3)
                .boxed()
                .flatMap(tier -> Stream.of(
                        new Case("permitted host", tier, hosts, leaf("CN=Web", "DNS:www.bank.example"), ""),
                        new Case("other host", tier, hosts, leaf("CN=Web", "DNS:www.other.example"), outside),
                        new Case("wildcard", tier, hosts, leaf("CN=Web", "DNS:*.bank.example"), "covers the excluded"),
                        new Case("wildcard CN", tier, hosts, leaf("CN=*.bank.example"), host),
                        new Case("dotted CN", tier, hosts, leaf("CN=ann.lee"), host),
                        new Case(
                                "dotted CN beside a mailbox",
                                tier,
                                hosts,
                                leaf("CN=a_b.lee", "email:a@b.example"),
                                host),
                        new Case("address as CN", tier, hosts, leaf("CN=10.0.0.1"), host),
                        new Case("dotted CN beside a host", tier, hosts, leaf("CN=ann.lee", "DNS:a.bank.example"), ""),
                        new Case("CN with a space", tier, hosts, leaf("CN=Ann B. Lee"), ""),
                        new Case("CN with a last dot", tier, hosts, leaf("CN=ann.lee."), ""),
                        new Case("CN without a dot", tier, hosts, leaf("CN=ann"), ""),
                        new Case("own organisation", tier, bank, leaf("O=Bank,CN=Ann"), ""),
                        new Case("organisation last", tier, bank, leaf("CN=Ann,O=Bank"), outside),
                        new Case("own mailbox", tier, mail, leaf("CN=Ann,E=ann@bank.example"), ""),
                        new Case("other mailbox", tier, mail, leaf("CN=Ann,E=ann@x.bank.example"), outside),
                        new Case("own network", tier, network, leaf("CN=Web", "IP:10.1.2.3"), ""),
                        new Case("IPv6", tier, network, leaf("CN=Web", "IP:2001:db8::1"), outside),
                        new Case(
                                "UPN",
                                tier,
                                permitting(upn),
                                leaf("CN=Ann").with(Extension.subjectAlternativeName, false, new GeneralNames(upn)),
                                "every name of that form"),
                        new Case("client", tier, clients, leaf("CN=Ann").forPurposes(purposes("clientAuth")), ""),
                        new Case("server", tier, clients, server(), "refuse [serverAuth]"),
                        new Case(
                                "server under any usage",
                                tier,
                                ca -> ca.forPurposes(List.of(KeyPurpose.ANY)),
                                server(),
                                "refuse [serverAuth]"),
                        new Case("room", tier, ca -> pathLength(ca, 2 - tier), leaf("CN=Ann"), "")));
        Stream<Case> belowRoot = Stream.of(1, 2)
                .flatMap(tier -> Stream.of(
                        new Case(
                                "no policy",
                                tier,
                                strict,
                                leaf("CN=Ann"),
                                "give its profile one of the issuer's certificate policies"),
                        new Case("other policy", tier, strict, underPolicy("2.999.2"), "explicit certificate policy"),
                        new Case("policy", tier, strict, underPolicy("2.999.1"), ""),
                        new Case("no room", tier - 1, ca -> pathLength(ca, 2 - tier), leaf("CN=Ann"), "path length")));
        return Stream.concat(everyTier, belowRoot);
    }

    @ParameterizedTest
    @MethodSource("cases")
    void a_draft_is_refused_by_its_cause_or_gives_a_valid_path(Case limit) {
        List<Certificate> issuers = limit.issuers();

        String refusal = Problems.refusal(() -> limit.draft().conforming(issuers))
                .map(ProblemException::detail)
                .orElse("");

        if (limit.refusal().isEmpty()) {
            assertThat(refusal).isEmpty();
            Certificate signed = limit.draft().sign(issuers.get(0), KEYS.get(2));
            CertificatePath.verify(
                    Stream.concat(Stream.of(signed), issuers.stream()).toList());
        } else {
            assertThat(refusal).contains(limit.refusal());
        }
    }

    /** OpenSSL does not look for excluded hosts under a wildcard. */
    static Stream<Case> casesForOpenSsl() {
        return cases().filter(limit -> !limit.name().startsWith("wildcard"));
    }

    @Tag("openssl")
    @ParameterizedTest
    @MethodSource("casesForOpenSsl")
    void openssl_rejects_what_is_refused_and_accepts_the_rest(Case limit, @TempDir Path dir) throws Exception {
        List<Certificate> issuers = limit.issuers();
        Files.writeString(dir.resolve("root.pem"), issuers.get(2).pem());
        Files.writeString(dir.resolve("issuers.pem"), Pem.encode(issuers.subList(0, 2)));
        Files.writeString(
                dir.resolve("leaf.pem"),
                limit.draft().sign(issuers.get(0), KEYS.get(2)).pem());
        String arguments = "verify -trusted root.pem -untrusted issuers.pem -policy_check -policy 2.5.29.32.0 -attime "
                + NOW.getEpochSecond() + " -purpose " + (limit.name().startsWith("server") ? "sslserver" : "sslclient")
                + " leaf.pem";
        String program = requireNonNull(System.getenv("OPENSSL"), "OPENSSL must name OpenSSL 3.5 or later");

        int status = new ProcessBuilder(Stream.concat(Stream.of(program), Stream.of(arguments.split(" ")))
                        .toList())
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .redirectOutput(dir.resolve("log").toFile())
                .start()
                .waitFor();

        assertThat(status)
                .as(Files.readString(dir.resolve("log")))
                .isEqualTo(limit.refusal().isEmpty() ? 0 : 2);
    }

    private static UnaryOperator<CertificateDraft> permitting(GeneralName base) {
        return ca -> ca.with(
                Extension.nameConstraints,
                true,
                new NameConstraints(new GeneralSubtree[] {new GeneralSubtree(base)}, null));
    }

    private static CertificateDraft pathLength(CertificateDraft ca, int length) {
        return ca.with(Extension.basicConstraints, true, new BasicConstraints(length));
    }

    private static CertificateDraft server() {
        return leaf("CN=Web", "DNS:www.bank.example").forPurposes(purposes("serverAuth"));
    }

    private static CertificateDraft underPolicy(String oid) {
        return leaf("CN=Ann").underPolicies(List.of(new CertificatePolicy(oid)));
    }

    private static List<KeyPurpose> purposes(String name) {
        return List.of(KeyPurpose.parse(name));
    }

    private static CertificateDraft leaf(String subject, String... names) {
        return CertificateDraft.signing(Name.parse(subject), KEYS.get(3).publicKey(), NOW, END)
                .naming(Stream.of(names).map(AltName::parse).toList());
    }
}

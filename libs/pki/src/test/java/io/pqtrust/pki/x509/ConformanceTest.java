package io.pqtrust.pki.x509;

import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import java.math.BigInteger;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralSubtree;
import org.bouncycastle.asn1.x509.NameConstraints;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules of RFC 5280, for what is signed and for paths. */
class ConformanceTest {
    private static final Instant NOW = Instant.parse("2027-01-31T12:00:00Z");
    private static final Instant END = NOW.plusSeconds(60);
    private static final PrivateKey KEY = PrivateKey.generate(Catalogue.ML_DSA_44);
    private static final Certificate ROOT =
            authority("O=Bank A,CN=Root", OptionalInt.of(0)).selfSign(KEY);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "email:.a@a.example",
                "email:a.@a.example",
                "email:a..b@a.example",
                "URI:https://a_b!/x",
                "URI:https://:1/x"
            })
    void a_mailbox_is_dotted_words_and_a_uri_with_an_authority_has_a_host(String text) {
        assertRefused(ProblemCode.INVALID_NAME, "is not a well-formed", () -> AltName.parse(text));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "email:a.b+c@a.example",
                "URI:urn:example:a",
                "URI:https://[2001:db8::1]:1/x",
                "URI:spiffe://a.example/b"
            })
    void the_usual_mailboxes_and_uris_are_kept(String text) {
        assertThat(AltName.parse(text)).hasToString(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2001:db8:",
                "2001:db8:1",
                "2001:db8::1::2",
                "1:2:3:4:5:6:7:8::",
                "1:2:3:4:5:6:7:8:9",
                ":1",
                "::1%1",
                "::1/64",
                "1.2.3",
                "a.example",
                ""
            })
    void what_is_no_address_is_refused(String text) {
        assertRefused(ProblemCode.INVALID_NAME, "is not a well-formed IP name", () -> AltName.parse("IP:" + text));
    }

    @ParameterizedTest
    @CsvSource({
        "2001:DB8::1,2001:db8:0:0:0:0:0:1",
        "::,0:0:0:0:0:0:0:0",
        "64:ff9b::192.0.2.1,64:ff9b:0:0:0:0:c000:201",
        "192.0.2.1,192.0.2.1"
    })
    void an_address_has_one_spelling_that_a_certificate_keeps(String text, String spelling) {
        Certificate signed = signing(Name.parse("CN=a"))
                .naming(List.of(AltName.parse("IP:" + text)))
                .sign(ROOT, KEY);

        assertThat(signed.altNames()).singleElement().hasToString("IP:" + spelling);
    }

    @ParameterizedTest
    @ValueSource(strings = {"CN=#020101", "O=#03020041", "CN=#1c0400000041"})
    void a_subject_whose_name_is_not_text_is_refused(String subject) {
        assertRefused(
                ProblemCode.INVALID_NAME,
                "is not text",
                () -> signing(Name.parse(subject)).conforming(List.of(ROOT)));
    }

    @Test
    void a_subject_with_an_empty_part_is_refused() {
        Name hollow = Name.decode(HexFormat.of().parseHex("300e3100310a300806035504030c0141"));

        assertRefused(
                ProblemCode.INVALID_NAME,
                "has no attribute",
                () -> signing(hollow).conforming(List.of(ROOT)));
    }

    @Test
    void a_certificate_needs_a_usage_and_a_positive_serial_of_20_bytes() {
        CertificateDraft draft = signing(Name.parse("CN=Alice"));
        BigInteger beyond = BigInteger.ONE.shiftLeft(159);

        assertThat(draft.numbered(new Serial(beyond.subtract(BigInteger.ONE)))
                        .sign(ROOT, KEY)
                        .serial()
                        .value()
                        .toByteArray())
                .hasSize(20);
        assertRefused(ProblemCode.INVALID_SERIAL, "from 1 to", () -> draft.numbered(new Serial(beyond)));
        assertRefused(ProblemCode.INVALID_SERIAL, "from 1 to", () -> draft.numbered(new Serial(BigInteger.ZERO)));
        assertRefused(
                ProblemCode.POLICY_VIOLATION,
                "one key usage",
                () -> draft.allowing().conforming(List.of(ROOT)));
    }

    @Test
    void an_outside_issuer_that_cannot_be_named_is_refused() {
        String der = HexFormat.of().formatHex(ROOT.der());
        Certificate odd =
                Certificate.decode(HexFormat.of().parseHex(der.replace("0603551d0e04160414", "0603551d0e04160214")));

        assertRefused(
                ProblemCode.MALFORMED_FILE,
                "issuer's key identifier",
                () -> signing(ROOT.subject()).sign(odd, KEY));
        assertRefused(
                ProblemCode.INVALID_NAME,
                "needs a subject",
                () -> signing(Name.EMPTY).selfSign(KEY));
    }

    @Test
    void names_chain_in_any_case_but_only_in_their_order() {
        CertificatePath.verify(List.of(issuedBy("o=BANK  a,cn=root"), ROOT));
        assertRefused(
                ProblemCode.INVALID_CHAIN,
                "was issued by CN=Root,O=Bank A",
                () -> CertificatePath.verify(List.of(issuedBy("CN=Root,O=Bank A"), ROOT)));
    }

    @Test
    void a_ca_that_renews_its_key_does_not_lengthen_the_path_whatever_the_case_of_its_name() {
        Certificate renewed = authority("O=BANK A,CN=ROOT", OptionalInt.empty()).sign(ROOT, KEY);

        CertificatePath.verify(List.of(signing(Name.parse("CN=Alice")).sign(renewed, KEY), renewed, ROOT));
        assertThat(renewed.isSelfIssued()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"URI:urn:example:a", "URI:https://192.0.2.1/", "URI:https://[2001:db8::1]/"})
    void a_uri_without_a_domain_does_not_slip_past_an_exclusion(String uri) {
        GeneralSubtree[] excluded = {
            new GeneralSubtree(new GeneralName(GeneralName.uniformResourceIdentifier, ".b.example"))
        };
        Certificate confined = authority("CN=Confined", OptionalInt.empty())
                .with(Extension.nameConstraints, true, new NameConstraints(null, excluded))
                .selfSign(KEY);
        Function<String, List<Certificate>> path = name -> List.of(
                signing(Name.parse("CN=Alice"))
                        .naming(List.of(AltName.parse(name)))
                        .sign(confined, KEY),
                confined);

        CertificatePath.verify(path.apply("URI:https://www.a.example/"));
        assertRefused(ProblemCode.INVALID_CHAIN, "do not allow", () -> CertificatePath.verify(path.apply(uri)));
    }

    private static Certificate issuedBy(String name) {
        return signing(Name.parse("CN=Alice"))
                .sign(authority(name, OptionalInt.empty()).selfSign(KEY), KEY);
    }

    private static CertificateDraft signing(Name subject) {
        return CertificateDraft.signing(subject, KEY.publicKey(), NOW, END);
    }

    private static CertificateDraft authority(String name, OptionalInt pathLength) {
        return CertificateDraft.authority(Name.parse(name), KEY.publicKey(), pathLength, NOW, END);
    }
}

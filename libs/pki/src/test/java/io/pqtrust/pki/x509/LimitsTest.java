package io.pqtrust.pki.x509;

import static io.pqtrust.api.ProblemCode.INVALID_CHAIN;
import static io.pqtrust.api.ProblemCode.INVALID_NAME;
import static io.pqtrust.api.ProblemCode.MALFORMED_FILE;
import static io.pqtrust.api.ProblemCode.TOO_LARGE;
import static io.pqtrust.pki.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.file.PkiFile;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.junit.jupiter.api.Test;

class LimitsTest {
    private static final Instant NOW = Instant.parse("2027-01-31T12:00:00Z");
    private static final PrivateKey KEY = PrivateKey.generate(Catalogue.ML_DSA_44);

    @Test
    void nesting_inside_an_extension_counts() {
        ASN1Encodable value = DERNull.INSTANCE;
        for (int level = 0; level < 42; level++) {
            value = new DERSequence(value);
        }
        CertificateDraft deep = draft().with(Extension.certificatePolicies, false, value);

        assertRefused(MALFORMED_FILE, "the certificate nests more than 48 levels", () -> deep.selfSign(KEY));
    }

    @Test
    void a_certificate_may_have_64_extensions() {
        CertificateDraft draft = draft();
        // It has its constraints, its usage and its key's identifier already.
        IntStream.range(3, 64)
                .forEach(arc -> draft.with(new ASN1ObjectIdentifier("2.999." + arc), false, DERNull.INSTANCE));

        assertThat(Certificate.decode(draft.selfSign(KEY).der()).extensions().getExtensionOIDs())
                .hasSize(64);
        draft.with(new ASN1ObjectIdentifier("2.999.64"), false, DERNull.INSTANCE);
        assertRefused(MALFORMED_FILE, "more than 64 extensions", () -> draft.selfSign(KEY));
    }

    @Test
    void a_certificate_may_have_1000_alternative_names() {
        List<AltName> names = IntStream.range(0, 1001)
                .mapToObj(host -> AltName.parse("DNS:h" + host + ".example"))
                .toList();
        var encoded = new GeneralNames(names.stream().map(AltName::asn1).toArray(GeneralName[]::new));

        assertThat(draft().naming(names.subList(0, 1000)).selfSign(KEY).altNames())
                .hasSize(1000);
        assertRefused(MALFORMED_FILE, "more than 1000 alternative names", () -> draft().naming(names));
        assertRefused(
                MALFORMED_FILE,
                "more than 1000 alternative names",
                () -> draft().with(Extension.subjectAlternativeName, false, encoded)
                        .selfSign(KEY));
    }

    @Test
    void a_name_may_have_64_attributes_and_bounded_text() {
        assertThat(Name.parse("/OU=a".repeat(64)).searchTerms()).hasSize(64);
        assertRefused(INVALID_NAME, "may have 64 attributes", () -> Name.parse("/OU=a".repeat(65)));
        assertRefused(INVALID_NAME, "in 16384 characters", () -> Name.parse("CN=a" + " ".repeat(16_381)));
        assertRefused(INVALID_NAME, "48 levels", () -> Name.parse("CN=#" + "3080".repeat(50) + "0000".repeat(50)));
    }

    @Test
    void a_path_may_have_8_certificates() {
        Certificate root = draft().selfSign(KEY);

        CertificatePath.verify(Collections.nCopies(8, root));
        assertRefused(
                INVALID_CHAIN, "may have 8 certificates", () -> CertificatePath.verify(Collections.nCopies(9, root)));
    }

    @Test
    void a_serial_that_would_take_long_to_print_is_refused() {
        ASN1Encodable[] frame =
                ASN1Sequence.getInstance(draft().selfSign(KEY).der()).toArray();
        ASN1Encodable[] fields = ASN1Sequence.getInstance(frame[0]).toArray();
        fields[1] = new ASN1Integer(BigInteger.ONE.shiftLeft(512));
        frame[0] = new DERSequence(fields);

        assertRefused(
                MALFORMED_FILE,
                "serial has more than 64 bytes",
                () -> PkiFile.of(Der.of(new DERSequence(frame))).certificates());
    }

    @Test
    void elements_are_counted_over_a_whole_file() {
        String block = Pem.encode("CERTIFICATE", Der.tagged(0x30, HexFormat.of().parseHex("0500".repeat(70_000))));

        assertRefused(
                MALFORMED_FILE,
                "more than 200000 ASN.1 elements",
                () -> PkiFile.of(block.repeat(3).getBytes(US_ASCII)).request());
    }

    @Test
    void objects_of_no_known_kind_count_as_items() {
        byte[] file = HexFormat.of().parseHex("3003020100".repeat(1001));

        assertRefused(TOO_LARGE, "1000 items", () -> PkiFile.of(file).request());
    }

    @Test
    void every_reader_names_a_length_beyond_its_input() {
        byte[] cut = Arrays.copyOf(draft().selfSign(KEY).der(), 99);

        assertRefused(MALFORMED_FILE, "the certificate is cut short", () -> Certificate.decode(cut));
        assertRefused(MALFORMED_FILE, "the request is cut short", () -> CertificateRequest.decode(cut));
        assertRefused(MALFORMED_FILE, "the CRL is cut short", () -> RevocationList.decode(cut));
        assertRefused(MALFORMED_FILE, "the OCSP request is cut short", () -> OcspRequest.decode(cut));
        assertRefused(MALFORMED_FILE, "the name is cut short", () -> Name.decode(cut));
    }

    private static CertificateDraft draft() {
        return CertificateDraft.authority(
                Name.parse("CN=Root"), KEY.publicKey(), OptionalInt.empty(), NOW, NOW.plusSeconds(60));
    }
}

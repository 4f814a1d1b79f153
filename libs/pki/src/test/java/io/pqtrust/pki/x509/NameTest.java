package io.pqtrust.pki.x509;

import static io.pqtrust.api.ProblemCode.INVALID_NAME;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NameTest {
    @Test
    void commas_and_slashes_give_the_same_bytes() {
        Name name = Name.parse("C=DE, O=\"Müller & Söhne, GmbH\", CN=Zoë");

        assertThat(name)
                .isEqualTo(Name.parse("/C=DE/O=Müller & Söhne, GmbH/CN=Zoë"))
                .isEqualTo(Name.decode(name.der()));
        assertThat(name).hasToString("C=DE,O=Müller & Söhne\\, GmbH,CN=Zoë");
    }

    @Test
    void a_slashed_value_is_plain_text() {
        assertThat(Name.parse("/CN=#1 fan")).isEqualTo(commonName("#1 fan"));
        assertThat(Name.parse("/C=DE/DC=example/emailAddress=a@example.org"))
                .isEqualTo(Name.parse("C=DE,DC=example,E=a@example.org"));
        assertThat(Name.parse("/CN=a\\\\/O=b")).isEqualTo(Name.parse("CN=a\\\\,O=b"));
        assertThat(Name.parse("/CN=a\\/b")).isEqualTo(commonName("a/b"));
        assertThat(Name.parse("/CN=\\\\host")).isEqualTo(commonName("\\host"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "Alice",
                "CN=",
                "/CN= /O=x",
                "CN=\" \"",
                "XYZ=1",
                "/",
                "/Alice",
                "CN=#zz",
                "CN=#",
                "CN=a,",
                "CN=a+b",
                "CN=\"a",
                "CN=BANK\\zoe",
                "CN=a\\",
                "CN=\\ff",
                "CN=a\ud800"
            })
    void what_is_not_a_name_is_refused_with_an_example(String text) {
        assertRefused(INVALID_NAME, "write it like CN=Alice", () -> Name.parse(text));
    }

    @Test
    void a_backslash_before_a_hash_does_not_print_as_a_hash_alone() {
        assertThat(commonName("#")).hasToString("CN=\\#");
        assertThat(commonName("\\#")).hasToString("CN=\\\\#");
    }

    @Test
    void an_overlong_name_is_refused() {
        assertRefused(INVALID_NAME, "may have 4096 bytes", () -> Name.parse("O=" + "x".repeat(5000)));
    }

    @Test
    void matching_ignores_order_case_spacing_and_unicode_form() {
        assertThat(Name.parse("CN=Zoë,O=Bank A").matches(Name.parse("o=BANK   a,cn=Zoe\u0308")))
                .isTrue();
        assertThat(commonName(" Zoë ").matches(commonName("Zoë"))).isTrue();
        assertThat(Name.parse("CN=Zoë,O=Bank A").matches(Name.parse("CN=Zoë"))).isFalse();
        assertThat(Name.parse("CN=a,O=b").matches(commonName("a,O=b"))).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CN=x,O=Bank A,C=DE          | true
            C=DE,OU=y,O=bank a          | true
            CN=x,O=Bank A               | false
            O=Bank AB,C=DE              | false
            O=Bank A,O=Bank B,C=DE      | false
            O=Bank A+O=Bank B,C=DE      | false
            CN=x\\,O\\=Bank A,C=DE      | false
            """)
    void a_name_is_within_a_scope_only_if_it_agrees_on_every_type_of_it(String name, boolean within) {
        assertThat(Name.parse(name).isWithin(Name.parse("O=Bank A,C=DE"))).isEqualTo(within);
    }

    @Test
    void a_printed_name_cannot_drive_a_terminal_or_reverse_its_line() {
        assertThat(commonName("a\n\033b" + Character.toString(0x202e))).hasToString("CN=a\\0a\\1bb\\e2\\80\\ae");
    }

    @Property(seed = "11", tries = 500)
    void a_printed_name_reads_back_as_the_same_name(@ForAll("values") String value) {
        Name name = commonName(value);

        assertThat(Name.parse(name.toString())).isEqualTo(name);
    }

    @Provide
    Arbitrary<String> values() {
        return Arbitraries.strings()
                .withChars("aë漢 ,+=\"\\<>;#/\n\033")
                .ofMaxLength(8)
                .filter(text -> !text.isBlank());
    }

    private static Name commonName(String value) {
        return Name.of(new X500NameBuilder()
                .addRDN(BCStyle.CN, new DERUTF8String(value))
                .build());
    }
}

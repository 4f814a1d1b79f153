package io.pqtrust.crypto;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Collections;
import java.util.HexFormat;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Object;
import org.bouncycastle.asn1.BEROctetString;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DLSequence;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Asn1LimitsTest {
    @Test
    void nesting_is_allowed_up_to_the_limit() throws IOException {
        assertThat(Asn1Limits.breachIn(nested(48))).isEmpty();
        assertThat(Asn1Limits.breachIn(nested(49))).contains("nests more than 48 levels of ASN.1");
    }

    @Test
    void what_a_string_holds_counts_even_if_it_is_cut_into_pieces() throws IOException {
        for (ASN1Object string : new ASN1Object[] {
            new DEROctetString(nested(48)), new DERBitString(nested(48)), new BEROctetString(nested(48), 1)
        }) {
            assertThat(Asn1Limits.breachIn(string.getEncoded())).contains("nests more than 48 levels of ASN.1");
        }
        assertThat(Asn1Limits.breachIn(new BEROctetString(nested(47), 1).getEncoded()))
                .isEmpty();
    }

    @Test
    void elements_are_counted_across_all_that_one_instance_is_shown() throws IOException {
        byte[] half = new DLSequence(
                        Collections.nCopies(99_999, DERNull.INSTANCE).toArray(ASN1Encodable[]::new))
                .getEncoded();
        var limits = new Asn1Limits();

        assertThat(limits.breachAt(half, 0)).isEmpty();
        assertThat(limits.breachAt(half, 0)).isEmpty();
        assertThat(limits.breachAt(nested(1), 0)).contains("has more than 200000 ASN.1 elements");
    }

    @ParameterizedTest
    @ValueSource(strings = {"3003", "30847fffffff00", "3088ffffffffffffffff", "300604847fff0000", "30800481ff0000"})
    void a_length_beyond_the_input_is_named(String hex) {
        assertThat(Asn1Limits.breachIn(HexFormat.of().parseHex(hex)).orElseThrow())
                .startsWith("is cut short");
    }

    @Test
    void what_is_no_asn1_breaks_no_limit() throws IOException {
        assertThat(Asn1Limits.breachIn("junk".getBytes(US_ASCII))).isEmpty();
        assertThat(Asn1Limits.breachIn(HexFormat.of().parseHex("040330ff01"))).isEmpty();
        assertThat(Asn1Limits.breachIn(new DERBitString(new byte[1 << 20]).getEncoded()))
                .isEmpty();
    }

    @Test
    void keys_are_measured_before_they_are_parsed() throws IOException {
        byte[] deep = nested(49);

        assertThatThrownBy(() -> PublicKey.decode(deep))
                .isInstanceOf(MalformedKeyException.class)
                .hasMessage("the public key nests more than 48 levels of ASN.1");
        assertThatThrownBy(() -> PrivateKey.decode(Secret.of(deep)))
                .isInstanceOf(MalformedKeyException.class)
                .hasMessage("the private key nests more than 48 levels of ASN.1");
    }

    private static byte[] nested(int levels) throws IOException {
        ASN1Object value = DERNull.INSTANCE;
        for (int level = 1; level < levels; level++) {
            value = new DLSequence(value);
        }
        return value.getEncoded();
    }
}

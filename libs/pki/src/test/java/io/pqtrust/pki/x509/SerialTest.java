package io.pqtrust.pki.x509;

import static io.pqtrust.api.ProblemCode.INVALID_SERIAL;
import static io.pqtrust.api.ProblemCode.MALFORMED_RECORD;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.pki.record.CertificateRef;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SerialTest {
    @Property(seed = "10", tries = 300)
    void every_spelling_of_a_serial_is_the_same_serial(@ForAll @Size(min = 1, max = 20) byte[] bytes) {
        var serial = new Serial(new BigInteger(1, bytes));
        String hex = HexFormat.of().formatHex(bytes);

        assertThat(List.of(
                        hex,
                        serial.toString(),
                        "0X" + hex.toUpperCase(Locale.ROOT),
                        " 0000" + hex + "\n",
                        HexFormat.ofDelimiter(":").withUpperCase().formatHex(bytes),
                        HexFormat.ofDelimiter(" ").formatHex(bytes)))
                .allSatisfy(text -> assertThat(Serial.parse(text)).isEqualTo(serial));
        assertThat(serial.toString()).matches("([0-9a-f]{2})+");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0x", "::", "-1", "+1", "alice", "١٢", "10000000000000000000000000000000000000000"})
    void anything_else_is_refused(String text) {
        assertRefused(INVALID_SERIAL, "give up to 40 hex digits", () -> Serial.parse(text));
    }

    @Test
    void random_serials_have_one_length_and_vary_in_at_least_128_bits() {
        List<Serial> serials = Stream.generate(Serial::random).limit(200).toList();
        BigInteger varying = serials.stream()
                .map(serial -> serial.value().xor(serials.get(0).value()))
                .reduce(BigInteger.ZERO, BigInteger::or);

        assertThat(serials)
                .doesNotHaveDuplicates()
                .allSatisfy(serial -> assertThat(serial.toString()).hasSize(34));
        assertThat(varying.bitCount()).isGreaterThanOrEqualTo(128);
    }

    @Test
    void a_record_spells_a_serial_in_one_way_so_that_no_view_can_miss_a_revocation() {
        var ref = new CertificateRef(Serial.parse("0abc"), "ab".repeat(32));

        assertThat(CertificateRef.of(ref.toId()))
                .isEqualTo(CertificateRef.parse(ref.toString()))
                .isEqualTo(ref);
        for (String spelling : List.of("0ABC", "abc", "000abc", "0a:bc", "\0")) {
            CertificateId id = ref.toId().toBuilder().setSerial(spelling).build();
            assertRefused(MALFORMED_RECORD, "lower-case hex", () -> CertificateRef.of(id));
        }
    }
}

package io.pqtrust.pki.record;

import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.record.v1.CertificateId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CertificateRefTest {
    @ParameterizedTest
    @ValueSource(strings = {"00", "01", "80", "0100", "ffffffffffffffffffffffffffffffffffffffff"})
    void a_serial_in_a_record_is_read_and_written_alike(String serial) {
        assertThat(CertificateRef.of(id(serial)).toId()).isEqualTo(id(serial));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "1",
                "001",
                "0001",
                "AB",
                "0x01",
                "-1",
                " 01",
                "０１",
                "01ffffffffffffffffffffffffffffffffffffffff"
            })
    void a_record_may_spell_a_serial_in_no_other_way(String serial) {
        assertRefused(ProblemCode.MALFORMED_RECORD, "lower-case hex", () -> CertificateRef.of(id(serial)));
    }

    private static CertificateId id(String serial) {
        return CertificateId.newBuilder()
                .setSerial(serial)
                .setIssuerKeyHash(ByteString.fromHex("ab".repeat(32)))
                .build();
    }
}

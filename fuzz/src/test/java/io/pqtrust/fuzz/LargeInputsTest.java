package io.pqtrust.fuzz;

import static io.pqtrust.pki.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.RevocationList;
import io.pqtrust.pki.x509.RevocationListDraft;
import io.pqtrust.pki.x509.Serial;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The fuzzer's inputs are small. These are as large as a file may be, and the heap has 256 MB. */
class LargeInputsTest {
    private static final int BYTES = PkiFile.MAX_BYTES - 1024;
    private static final String BASE64_START = "M" + "A".repeat(63) + "\n";

    @Test
    void the_heap_is_as_small_as_these_tests_assume() {
        assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(256L << 20);
    }

    @ParameterizedTest
    @ValueSource(strings = {"A\n", "AA=", "€", "\\n"})
    void text_of_many_small_pieces_is_refused(String piece) {
        byte[] file = (BASE64_START + piece.repeat(BYTES / piece.getBytes(UTF_8).length)).getBytes(UTF_8);

        assertThat(Problems.refusal(PkiFile.of(file)::certificates)).isPresent();
    }

    @ParameterizedTest
    @ValueSource(strings = {"0500", "3000", "06012a"})
    void asn1_of_many_small_elements_is_refused_by_every_reader(String element) {
        byte[] file = sequence(repeated(element, BYTES));

        assertRefused(ProblemCode.MALFORMED_FILE, "more than 200000 ASN.1 elements", PkiFile.of(file)::certificates);
        for (String name :
                List.of("certificate", "request", "crl", "ocsp-request", "ocsp-response", "name", "sealed-file")) {
            assertThat(Targets.named(name).accepts(file)).as(name).isFalse();
        }
    }

    @Test
    void the_longest_crl_is_read() {
        TestAuthority ca = new TestConsortium().issuer();
        var draft = new RevocationListDraft();
        int entries = 750_000;
        for (int serial = 0; serial < entries; serial++) {
            draft.add(
                    new Serial(BigInteger.valueOf(serial)),
                    Targets.NOW,
                    RevocationReason.REVOCATION_REASON_UNSPECIFIED);
        }

        RevocationList list = PkiFile.of(draft.sign(ca.certificate(), ca.key(), 1, Targets.NOW, Targets.NOW))
                .revocationLists()
                .getFirst();

        assertThat(list.size()).isEqualTo(entries);
        assertThat(list.isSignedBy(ca.key().publicKey())).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", ",", "a\n"})
    void a_sheet_of_many_small_cells_is_refused(String piece) {
        assertThat(Targets.named("roster").accepts(("name,O\n" + piece.repeat(BYTES / piece.length())).getBytes(UTF_8)))
                .isFalse();
    }

    private static byte[] repeated(String hex, int bytes) {
        return new String(HexFormat.of().parseHex(hex), ISO_8859_1)
                .repeat(2 * bytes / hex.length())
                .getBytes(ISO_8859_1);
    }

    private static byte[] sequence(byte[] content) {
        return ByteBuffer.allocate(6 + content.length)
                .putShort((short) 0x3084)
                .putInt(content.length)
                .put(content)
                .array();
    }
}

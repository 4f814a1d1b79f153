package io.pqtrust.pki.x509;

import static io.pqtrust.api.ProblemCode.CERTIFICATE_REVOKED;
import static io.pqtrust.api.ProblemCode.MALFORMED_FILE;
import static io.pqtrust.pki.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.file.PkiFile;
import java.math.BigInteger;
import java.time.Instant;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RevocationListTest {
    private static final TestAuthority CA = new TestConsortium().issuer();
    private static final Certificate ALICE = CA.user("Alice").identity().certificate();
    private static final RevocationReason REASON = RevocationReason.REVOCATION_REASON_KEY_COMPROMISE;
    private static final Instant REVOKED = Instant.parse("2020-01-01T00:00:00Z");
    private static final Instant MADE = Instant.parse("2020-02-01T00:00:00Z");
    private static final Instant DUE = Instant.parse("2020-03-01T00:00:00Z");

    @Test
    void a_list_may_have_more_entries_than_other_objects_have_elements() {
        var draft = new RevocationListDraft();
        for (int serial = 1; serial < 30_000; serial++) {
            draft.add(new Serial(BigInteger.valueOf(serial)), REVOKED, REASON);
        }
        draft.add(ALICE.serial(), REVOKED, REASON);

        RevocationList list = PkiFile.of(signed(draft)).revocationLists().get(0);

        assertThat(list.size()).isEqualTo(30_000);
        assertThat(list.isSignedBy(CA.key().publicKey())).isTrue();
        list.requireGood(CA.certificate(), MADE);
        assertRefused(CERTIFICATE_REVOKED, REVOKED + " (key compromise)", () -> list.requireGood(ALICE, MADE));
    }

    /** Bouncy Castle reads times leniently, and the 31st of February as a day in March. */
    @ParameterizedTest
    @CsvSource({"200101000000Z,200231000000Z", "200201000000Z,2002010000+01", "200301000000Z,200301000099Z"})
    void a_time_in_any_other_form_than_rfc_5280_allows_is_refused(String written, String other) {
        var draft = new RevocationListDraft();
        draft.add(ALICE.serial(), REVOKED, REASON);
        byte[] altered =
                new String(signed(draft), ISO_8859_1).replace(written, other).getBytes(ISO_8859_1);

        assertRefused(MALFORMED_FILE, "not well-formed", () -> RevocationList.decode(altered));
    }

    private static byte[] signed(RevocationListDraft draft) {
        return draft.sign(CA.certificate(), CA.key(), 1, MADE, DUE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ff", "0b"})
    void a_reason_that_rfc_5280_does_not_list_still_revokes(String code) {
        var draft = new RevocationListDraft();
        draft.add(ALICE.serial(), REVOKED, REASON);
        String der = HexFormat.of().formatHex(signed(draft)).replace("551d1504030a0101", "551d1504030a01" + code);

        assertRefused(
                CERTIFICATE_REVOKED,
                "(unspecified)",
                () -> RevocationList.decode(HexFormat.of().parseHex(der)).requireGood(ALICE, MADE));
    }
}

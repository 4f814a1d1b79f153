package io.pqtrust.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Timestamp;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.Status;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FieldTextTest {
    private static final FieldDescriptor REASON = Status.getDescriptor().findFieldByName("reason");
    private static final FieldDescriptor TIME = Status.getDescriptor().findFieldByName("time");
    private static final FieldDescriptor PAYLOAD = Signed.getDescriptor().findFieldByName("payload");

    @ParameterizedTest
    @ValueSource(strings = {"key-compromise", "keyCompromise", "KEY_COMPROMISE", "REVOCATION_REASON_KEY_COMPROMISE"})
    void an_enum_is_read_in_any_spelling_and_printed_in_one(String text) {
        assertThat(FieldText.of(REASON, FieldText.parse(REASON, text))).isEqualTo("key-compromise");
    }

    @Test
    void an_enum_value_from_a_later_release_prints_as_unspecified() {
        Status later = Status.newBuilder().setReasonValue(99).build();

        assertThat(FieldText.of(REASON, later.getField(REASON))).isEqualTo("unspecified");
        assertThat(FieldText.of(later.getReason())).isEqualTo("unspecified");
    }

    @ParameterizedTest
    @ValueSource(strings = {"+/8=", "+/8", "-_8"})
    void bytes_are_read_in_either_base64_alphabet(String text) {
        assertThat(FieldText.parse(PAYLOAD, text)).isEqualTo(ByteString.fromHex("fbff"));
    }

    @Test
    void only_a_file_may_be_given_as_its_text() {
        String pem = "-----BEGIN CERTIFICATE REQUEST-----\nAAAA\n";

        assertThat(FieldText.parse(IssueCertificateRequest.getDescriptor().findFieldByName("csr"), pem))
                .isEqualTo(ByteString.copyFromUtf8(pem));
        assertThatThrownBy(() -> FieldText.parse(PAYLOAD, pem)).hasMessage("payload must be base64 text");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1", "2147483648", "1e3", "ten"})
    void a_number_outside_its_range_is_refused(String text) {
        assertThatThrownBy(() -> FieldText.parse(Signed.getDescriptor().findFieldByName("version"), text))
                .hasMessage("version must be a whole number from 0 to 2147483647");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1969-12-31T23:59:59Z", "+10000-01-01T00:00:00Z", "2027-01-31", "2027-02-30T00:00:00Z"})
    void a_time_that_could_not_be_stored_is_refused_as_it_is_read(String text) {
        assertThatThrownBy(() -> FieldText.parse(TIME, text)).hasMessageStartingWith("time must be a time");
    }

    @ParameterizedTest
    @CsvSource({"-1, 0", "253402300800, 0", "0, -1", "0, 1000000000"})
    void a_timestamp_out_of_range_is_refused(long seconds, int nanos) {
        Timestamp time =
                Timestamp.newBuilder().setSeconds(seconds).setNanos(nanos).build();

        assertThatThrownBy(() -> Timestamps.toInstant(time)).isInstanceOf(ProblemException.class);
    }
}

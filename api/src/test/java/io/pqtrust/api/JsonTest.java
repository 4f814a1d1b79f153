package io.pqtrust.api;

import static io.pqtrust.api.ProblemCode.INVALID_REQUEST;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateProto;
import io.pqtrust.api.kex.v1.ExchangeProto;
import io.pqtrust.api.record.v1.RecordProto;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.api.v1.Verification;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTest {
    private static final List<Descriptor> TYPES = Stream.of(
                    CertificateProto.getDescriptor(), RecordProto.getDescriptor(), ExchangeProto.getDescriptor())
            .flatMap(file -> file.getMessageTypes().stream())
            .toList();

    @Test
    void prints_short_enums_plain_numbers_and_no_absent_field() {
        var anchor =
                Anchor.newBuilder().setState(AnchorState.ANCHOR_STATE_ANCHORED).setBlock(5_000_000_000L);

        assertThat(new String(Json.print(anchor.build()), UTF_8))
                .isEqualTo("{\"state\":\"anchored\",\"block\":5000000000,\"channels\":[]}");
        assertThat(new String(Json.print(Verification.getDefaultInstance()), UTF_8))
                .isEqualTo("{\"valid\":false}");
    }

    @Test
    void reads_either_name_of_a_field_and_takes_null_for_absent() {
        Certificate read = read(
                "{\"user_id\":\"7\",\"notAfter\":\"1970-01-01T01:01:00+01:00\",\"anchor\":null}", Json.Unknown.REFUSE);

        assertThat(read)
                .isEqualTo(Certificate.newBuilder()
                        .setUserId("7")
                        .setNotAfter(Timestamp.newBuilder().setSeconds(60))
                        .build());
    }

    @Test
    void a_client_skips_what_a_later_server_added() {
        assertThat(read("{\"new\":{\"serial\":[1]},\"status\":\"frozen\",\"serial\":\"0a\"}", Json.Unknown.SKIP))
                .isEqualTo(Certificate.newBuilder().setSerial("0a").build());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                          | must be a JSON object
            []                          | must be a JSON object
            {} {}                       | goes on after
            {"serial":"a"               | not valid JSON at line 1
            {"serial":"a","serial":"b"} | not valid JSON
            {"serail":"a"}              | no field "serail"; the fields are [serial,
            {"serial":7}                | serial must be text
            {"status":"frozen"}         | status must be one of unspecified, active, held, revoked, expired
            {"anchor":"yes"}            | anchor must be an object
            {"anchor":{"block":-1}}     | block must be a whole number
            {"anchor":{"block":1.5}}    | block must be a whole number
            {"notAfter":"tomorrow"}     | notAfter must be a time such as
            """)
    void a_wrong_body_is_refused_with_its_cause(String body, String cause) {
        assertThatThrownBy(() -> read(body, Json.Unknown.REFUSE))
                .isInstanceOfSatisfying(
                        ProblemException.class, e -> assertThat(e.problemCode()).isEqualTo(INVALID_REQUEST))
                .hasMessageContaining(cause);
    }

    @Test
    void a_syntax_error_does_not_quote_the_body() {
        assertThatThrownBy(() -> read("{\"serial\": hunter2}", Json.Unknown.REFUSE))
                .isInstanceOf(ProblemException.class)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void endless_nesting_is_refused() {
        assertThatThrownBy(() -> read("{\"new\":" + "[".repeat(100_000), Json.Unknown.SKIP))
                .isInstanceOf(ProblemException.class);
    }

    @Property(seed = "1", tries = 500)
    void every_message_survives_the_round_trip(@ForAll long seed) {
        Message message = any(new Random(seed));
        Message.Builder read = message.newBuilderForType();

        Json.merge(Json.print(message), read, Json.Unknown.REFUSE);

        assertThat(read.build().toByteString()).isEqualTo(message.toByteString());
    }

    @Property(seed = "2", tries = 3000)
    void a_damaged_body_is_read_or_refused_and_what_is_read_can_be_printed(
            @ForAll long seed, @ForAll Json.Unknown unknown) {
        var random = new Random(seed);
        Message message = any(random);
        byte[] text = Json.print(message);
        byte[] syntax = "{}[]\",:\\-09en\0".getBytes(UTF_8);
        text[random.nextInt(text.length)] =
                random.nextBoolean() ? (byte) random.nextInt() : syntax[random.nextInt(syntax.length)];
        Message.Builder read = message.newBuilderForType();

        Throwable refusal = catchThrowable(() -> Json.merge(text, read, unknown));

        if (refusal == null) {
            assertThat(Json.print(read.build())).startsWith('{').endsWith('}');
        } else {
            assertThat(refusal)
                    .isInstanceOfSatisfying(
                            ProblemException.class,
                            e -> assertThat(e.problemCode()).isEqualTo(INVALID_REQUEST));
        }
    }

    private static Certificate read(String body, Json.Unknown unknown) {
        var builder = Certificate.newBuilder();
        Json.merge(body.getBytes(UTF_8), builder, unknown);
        return builder.build();
    }

    private static Message any(Random random) {
        return message(TYPES.get(random.nextInt(TYPES.size())), random);
    }

    private static Message message(Descriptor type, Random random) {
        var builder = DynamicMessage.newBuilder(type);
        for (FieldDescriptor field : type.getFields()) {
            for (int left = random.nextInt(3); left > 0; left--) {
                if (field.isRepeated()) {
                    builder.addRepeatedField(field, value(field, random));
                } else {
                    builder.setField(field, value(field, random));
                }
            }
        }
        return builder.build();
    }

    private static Object value(FieldDescriptor field, Random random) {
        int[] alphabet = "a \"\\/\n\0ë漢🔑".codePoints().toArray();
        String text = new String(
                random.ints(8, 0, alphabet.length).map(i -> alphabet[i]).toArray(), 0, random.nextInt(9));
        return switch (field.getJavaType()) {
            case STRING -> text;
            case BYTE_STRING -> ByteString.copyFromUtf8(text);
            case INT -> random.nextInt(Integer.MAX_VALUE);
            case LONG -> random.nextLong(Long.MAX_VALUE);
            case FLOAT -> random.nextFloat();
            case DOUBLE -> random.nextDouble();
            case BOOLEAN -> random.nextBoolean();
            case ENUM ->
                field.getEnumType()
                        .getValues()
                        .get(random.nextInt(field.getEnumType().getValues().size()));
            case MESSAGE ->
                FieldText.isText(field)
                        ? Timestamps.of(Instant.ofEpochSecond(random.nextLong(1L << 37), random.nextInt(1_000_000_000)))
                        : message(field.getMessageType(), random);
        };
    }

    @Property(seed = "3", tries = 400)
    void a_long_text_survives_whatever_character_is_in_it(@ForAll @IntRange(max = 0x100) int odd) {
        for (int width : new int[] {0, 4, 30, 31, 32, 64}) {
            for (String end : List.of("", "end")) {
                String text = ("x".repeat(width) + "\n").repeat(1100) + (char) odd + end + end + end;
                var read = Verification.newBuilder();

                Json.merge(Json.print(Verification.newBuilder().setReason(text).build()), read, Json.Unknown.REFUSE);

                assertThat(read.getReason()).isEqualTo(text);
            }
        }
    }
}

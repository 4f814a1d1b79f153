package io.pqtrust.api;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ca.v1.Profile;
import io.pqtrust.api.ca.v1.SetProfileRequest;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class MessageLimitsTest {
    @Test
    void text_is_measured_in_characters_even_deep_in_a_list() {
        String longest = "\uD83D\uDD11".repeat(MessageLimits.MAX_CHARACTERS);

        assertThatNoException().isThrownBy(() -> MessageLimits.check(permitting(1, longest)));
        assertThatThrownBy(() -> MessageLimits.check(permitting(1, longest + "x")))
                .hasMessage("permittedNames may have at most 16384 characters");
        assertThatThrownBy(() -> MessageLimits.check(permitting(1, "\uDD11\uD83D")))
                .hasMessage("permittedNames holds half of a surrogate pair");
    }

    @Test
    void fields_are_counted_inside_messages_and_unknown_groups() {
        assertThatNoException()
                .isThrownBy(() ->
                        count(permitting(MessageLimits.MAX_FIELDS - 1, "x").toByteString()));
        assertThatThrownBy(() -> count(permitting(MessageLimits.MAX_FIELDS, "x").toByteString()))
                .hasMessageContaining("at most 20000 fields");
        assertThatThrownBy(() -> count(ByteString.fromHex("7b" + "0801".repeat(MessageLimits.MAX_FIELDS) + "7c")))
                .hasMessageContaining("at most 20000 fields");
    }

    private static void count(ByteString encoded) {
        MessageLimits.requireFewFields(SetProfileRequest.getDescriptor(), encoded);
    }

    private static SetProfileRequest permitting(int copies, String name) {
        return SetProfileRequest.newBuilder()
                .setProfile(Profile.newBuilder().addAllPermittedNames(Collections.nCopies(copies, name)))
                .build();
    }
}

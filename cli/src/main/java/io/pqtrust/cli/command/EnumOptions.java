package io.pqtrust.cli.command;

import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import io.pqtrust.api.FieldText;

/** Reads an option that takes one of an enum's values. */
public final class EnumOptions {
    private EnumOptions() {}

    public static EnumValueDescriptor parse(EnumDescriptor type, String what, String text) {
        return FieldText.parse(type, text)
                .orElseThrow(() -> Failure.usage("\"%s\" is not a %s; give one of %s"
                        .formatted(text, what, String.join(", ", FieldText.choices(type)))));
    }
}

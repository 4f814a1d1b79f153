package io.pqtrust.api;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.pqtrust.api.v1.RouteProto;

/** The fields that a request's definition marks as required. The OpenAPI documents and the pipeline both ask here. */
public final class RequiredFields {
    private RequiredFields() {}

    public static boolean includes(FieldDescriptor field) {
        return field.getOptions().getExtension(RouteProto.required);
    }

    /** Refuses a request that lacks one. Protobuf does not tell an empty text or list from an absent one. */
    public static void check(Message request) {
        for (FieldDescriptor field : request.getDescriptorForType().getFields()) {
            if (includes(field)
                    && (field.isRepeated() ? request.getRepeatedFieldCount(field) == 0 : !request.hasField(field))) {
                throw new ProblemException(
                        ProblemCode.INVALID_REQUEST,
                        "the field " + field.getJsonName() + " is missing or empty" + choices(field));
            }
        }
    }

    /** An enum's first value stands for none. */
    private static String choices(FieldDescriptor field) {
        return field.getJavaType() == FieldDescriptor.JavaType.ENUM
                ? FieldText.choices(field.getEnumType()).stream().skip(1).collect(joining(", ", "; give one of ", ""))
                : "";
    }
}

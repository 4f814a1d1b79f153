package io.pqtrust.kit.audit;

import com.google.protobuf.Descriptors.FieldDescriptor;
import io.pqtrust.api.v1.RouteProto;

/** Reads which fields the .proto files mark as secret. */
public final class SecretFields {
    private SecretFields() {}

    static boolean isSecret(FieldDescriptor field) {
        return field.getOptions().getDebugRedact();
    }

    public static boolean isPassword(FieldDescriptor field) {
        return field.getOptions().getExtension(RouteProto.password);
    }
}

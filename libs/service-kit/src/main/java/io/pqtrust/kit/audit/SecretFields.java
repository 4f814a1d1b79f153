package io.pqtrust.kit.audit;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.pqtrust.api.v1.RouteProto;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Reads which fields the .proto files mark as secret. */
public final class SecretFields {
    private static final Map<Descriptor, List<FieldDescriptor>> PASSWORDS = new ConcurrentHashMap<>();

    private SecretFields() {}

    /** The passwords that a request has set. */
    public static List<FieldDescriptor> passwordsOf(Message request) {
        return PASSWORDS
                .computeIfAbsent(
                        request.getDescriptorForType(),
                        type -> type.getFields().stream()
                                .filter(SecretFields::isPassword)
                                .toList())
                .stream()
                .filter(request::hasField)
                .toList();
    }

    static boolean isSecret(FieldDescriptor field) {
        return field.getOptions().getDebugRedact();
    }

    public static boolean isPassword(FieldDescriptor field) {
        return field.getOptions().getExtension(RouteProto.password);
    }
}

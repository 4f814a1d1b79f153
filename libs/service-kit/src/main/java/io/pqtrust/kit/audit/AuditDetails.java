package io.pqtrust.kit.audit;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.pqtrust.api.FieldText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What an entry says of a request and its response. A field that is marked secret stays out. Text is taken only from the
 * fields listed here, so that an entry stays short, and a secret that nobody marked stays out too.
 */
final class AuditDetails {
    private static final Set<String> PUBLIC_TEXT = Set.of(
            "name",
            "serial",
            "subject",
            "user_id",
            "issuer",
            "parent",
            "profile",
            "algorithm",
            "algorithms",
            "issuers",
            "names",
            "profiles",
            "revoked_tokens",
            "alt_names",
            "validity",
            "lifetime",
            "key_usages",
            "extended_key_usages",
            "alt_name_kinds",
            "permitted_names",
            "id");
    private static final Set<String> PUBLIC_PARTS = Set.of("certificate", "identity", "kem", "policy");
    private static final Pattern PLAIN = Pattern.compile("[\\w.:-]+");
    private static final int MAX_VALUE = 300;

    private final Map<String, String> values = new LinkedHashMap<>();

    void add(String name, Object value) {
        values.put(name, AuditLog.line(String.valueOf(value), MAX_VALUE));
    }

    void addAll(String prefix, Message message) {
        message.getAllFields().forEach((field, value) -> {
            if (SecretFields.isSecret(field)) {
                return;
            }
            String name = prefix + field.getJsonName();
            if (value instanceof Message part && PUBLIC_PARTS.contains(field.getName())) {
                addAll(name + ".", part);
            } else if (isPublic(field)) {
                List<?> items = value instanceof List<?> list ? list : List.of(value);
                add(name, items.stream().map(item -> FieldText.of(field, item)).collect(Collectors.joining("; ")));
            }
        });
    }

    private static boolean isPublic(FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case STRING -> PUBLIC_TEXT.contains(field.getName());
            case MESSAGE ->
                field.getName().equals("expires_at") || field.getName().equals("not_after");
            case BYTE_STRING -> false;
            case ENUM, BOOLEAN, INT, LONG, FLOAT, DOUBLE -> true;
        };
    }

    /** Quotes in a value are doubled, so that a subject cannot pose as further fields. */
    @Override
    public String toString() {
        return values.entrySet().stream()
                .map(field -> field.getKey() + "="
                        + (PLAIN.matcher(field.getValue()).matches()
                                ? field.getValue()
                                : '"' + field.getValue().replace("\"", "\"\"") + '"'))
                .collect(Collectors.joining(" "));
    }
}

package io.pqtrust.kit.audit;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.pqtrust.api.FieldText;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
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
    private static final Map<Descriptor, List<FieldDescriptor>> SHOWN = new ConcurrentHashMap<>();
    private static final int MAX_VALUE = 300;

    private final Map<String, String> values = new LinkedHashMap<>();

    void add(String name, Object value) {
        values.put(name, AuditLog.line(String.valueOf(value), MAX_VALUE));
    }

    void addAll(String prefix, Message message) {
        for (FieldDescriptor field : SHOWN.computeIfAbsent(message.getDescriptorForType(), AuditDetails::shown)) {
            if (field.isRepeated() ? message.getRepeatedFieldCount(field) == 0 : !message.hasField(field)) {
                continue;
            }
            String name = prefix + field.getJsonName();
            switch (message.getField(field)) {
                case Message part when isPart(field) -> addAll(name + ".", part);
                case List<?> items ->
                    add(
                            name,
                            items.stream()
                                    .map(item -> FieldText.of(field, item))
                                    .collect(Collectors.joining("; ")));
                case Object value -> add(name, FieldText.of(field, value));
            }
        }
    }

    private static List<FieldDescriptor> shown(Descriptor type) {
        return type.getFields().stream()
                .filter(field -> !SecretFields.isSecret(field) && (isPart(field) || isPublic(field)))
                .sorted(Comparator.comparingInt(FieldDescriptor::getNumber))
                .toList();
    }

    private static boolean isPart(FieldDescriptor field) {
        return field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
                && !field.isRepeated()
                && PUBLIC_PARTS.contains(field.getName());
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
        var text = new StringJoiner(" ");
        values.forEach((name, value) ->
                text.add(name + "=" + (isPlain(value) ? value : '"' + value.replace("\"", "\"\"") + '"')));
        return text.toString();
    }

    private static boolean isPlain(String value) {
        for (int at = 0; at < value.length(); at++) {
            char next = value.charAt(at);
            if (next > 'z' || !(Character.isLetterOrDigit(next) || "_.:-".indexOf(next) >= 0)) {
                return false;
            }
        }
        return !value.isEmpty();
    }
}

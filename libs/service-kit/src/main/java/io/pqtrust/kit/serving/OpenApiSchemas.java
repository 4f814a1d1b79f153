package io.pqtrust.kit.serving;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.Json;
import io.pqtrust.api.MessageLimits;
import io.pqtrust.api.RequiredFields;
import io.pqtrust.api.v1.RouteProto;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import tools.jackson.databind.node.ObjectNode;

/** Describes messages as JSON Schema, in the form that {@link Json} gives them. */
final class OpenApiSchemas {
    private final ObjectNode schemas;
    private final ProtoComments comments;
    private final Set<Descriptor> inRequests = new HashSet<>();

    OpenApiSchemas(ObjectNode schemas, ProtoComments comments, List<Descriptor> requests) {
        this.schemas = schemas;
        this.comments = comments;
        requests.forEach(this::noteInRequest);
    }

    /** An answer always has the fields that cannot be unset. A message that requests hold too may lack any. */
    ObjectNode reference(Descriptor type) {
        String name = type.getName();
        if (!schemas.has(name)) {
            // The name is taken first, in case the message holds itself.
            ObjectNode schema = schemas.putObject(name);
            schema.setAll(
                    object(type.getFields(), this::field, field -> !field.hasPresence() && !inRequests.contains(type)));
            if (name.endsWith("Response")) {
                // oapi-codegen gives this name to its own wrapper of an operation's answer.
                schema.put("x-go-name", name + "Body");
            }
        }
        return reference(name);
    }

    ObjectNode request(List<FieldDescriptor> fields) {
        return object(fields, this::input, RequiredFields::includes);
    }

    private ObjectNode object(
            List<FieldDescriptor> fields,
            Function<FieldDescriptor, ObjectNode> describe,
            Predicate<FieldDescriptor> isRequired) {
        ObjectNode schema = schemas.objectNode().put("type", "object");
        ObjectNode properties = schema.putObject("properties");
        fields.forEach(field -> properties.set(field.getJsonName(), describe.apply(field)));
        fields.stream()
                .filter(isRequired)
                .forEach(field -> schema.withArrayProperty("required").add(field.getJsonName()));
        return schema;
    }

    private void noteInRequest(Descriptor type) {
        if (inRequests.add(type)) {
            type.getFields().stream()
                    .filter(field -> field.getJavaType() == FieldDescriptor.JavaType.MESSAGE)
                    .forEach(field -> noteInRequest(field.getMessageType()));
        }
    }

    private ObjectNode field(FieldDescriptor field) {
        ObjectNode schema = field.isRepeated()
                ? schemas.objectNode().put("type", "array").set("items", value(field))
                : value(field);
        String comment = comments.of(field);
        return comment.isEmpty() ? schema : schema.put("description", comment);
    }

    /** The same with the bounds that hold for a request's field, and not for an answer's. */
    ObjectNode input(FieldDescriptor field) {
        ObjectNode schema = field(field);
        if (field.isRepeated()) {
            schema.put("maxItems", MessageLimits.MAX_ITEMS);
        } else if (field.getJavaType() == FieldDescriptor.JavaType.STRING) {
            schema.put("maxLength", MessageLimits.MAX_CHARACTERS);
        } else if (field.getName().equals("limit")) {
            schema.put("maximum", Page.MAX_LIMIT);
        }
        return schema;
    }

    ObjectNode problem() {
        ObjectNode problem = schemas.putObject("Problem").put("type", "object");
        ObjectNode properties = problem.putObject("properties");
        List.of("type", "title", "detail", "code")
                .forEach(name -> properties.putObject(name).put("type", "string"));
        properties.putObject("status").put("type", "integer");
        problem.putArray("required").add("status").add("detail").add("code");
        return reference("Problem");
    }

    private ObjectNode reference(String name) {
        return schemas.objectNode().put("$ref", "#/components/schemas/" + name);
    }

    private ObjectNode value(FieldDescriptor field) {
        ObjectNode schema = schemas.objectNode();
        return switch (field.getJavaType()) {
            case STRING -> schema.put("type", "string");
            case BOOLEAN -> schema.put("type", "boolean");
            case INT -> schema.put("type", "integer").put("format", "int32").put("minimum", 0);
            case LONG -> schema.put("type", "integer").put("format", "int64").put("minimum", 0);
            case FLOAT, DOUBLE -> schema.put("type", "number");
            case BYTE_STRING ->
                field.getOptions().getExtension(RouteProto.file)
                        ? schema.put("type", "string")
                        : schema.put("type", "string").put("contentEncoding", "base64");
            case ENUM -> schema.put("type", "string").putPOJO("enum", FieldText.choices(field.getEnumType()));
            case MESSAGE ->
                FieldText.isText(field)
                        ? schema.put("type", "string").put("format", "date-time")
                        : reference(field.getMessageType());
        };
    }
}

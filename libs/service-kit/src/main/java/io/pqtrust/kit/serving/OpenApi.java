package io.pqtrust.kit.serving;

import com.google.protobuf.Descriptors;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.RequiredFields;
import io.pqtrust.api.Routes;
import io.pqtrust.api.v1.Access;
import io.pqtrust.api.v1.Route;
import io.pqtrust.kit.pipeline.Idempotency;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.springframework.http.MediaType;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The OpenAPI 3.1 document of a service, made from the same declarations that route its requests. */
final class OpenApi {
    private final ObjectNode document = JsonMapper.shared().createObjectNode().put("openapi", "3.1.0");
    private final ProtoComments comments = new ProtoComments();
    private final OpenApiSchemas schemas;

    OpenApi(String service, List<Rpc<?, ?>> operations) {
        document.putObject("info").put("title", "pqtrust " + service).put("version", "v1");
        ObjectNode paths = document.putObject("paths");
        ObjectNode components = document.putObject("components");
        ObjectNode schemes = components.putObject("securitySchemes");
        schemes.putObject("token").put("type", "http").put("scheme", "bearer");
        schemes.putObject("certificate").put("type", "mutualTLS");
        schemas = new OpenApiSchemas(
                components.putObject("schemas"),
                comments,
                operations.stream()
                        .map(operation -> Routes.describe(operation.method()).getInputType())
                        .toList());
        for (Rpc<?, ?> operation : operations) {
            Route route = operation.route();
            describe(
                    route,
                    Routes.describe(operation.method()),
                    paths.withObjectProperty(route.getPath())
                            .putObject(route.getMethod().toLowerCase(Locale.ROOT)));
        }
    }

    byte[] print() {
        return JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsBytes(document);
    }

    private void describe(Route route, Descriptors.MethodDescriptor method, ObjectNode operation) {
        operation.put("operationId", method.getName()).put("description", comments.of(method));
        operation.putArray("tags").add(method.getService().getName());
        ArrayNode security = operation.putArray("security");
        for (Access access : route.getAccessList()) {
            ObjectNode requirement = security.addObject();
            if (access == Access.ACCESS_CERTIFICATE) {
                requirement.putArray("certificate");
            } else if (access != Access.ACCESS_ANYONE) {
                requirement.putArray("token").add(FieldText.of(access));
            }
        }
        describeRequest(route, method.getInputType(), operation);
        ObjectNode responses = operation.putObject("responses");
        ObjectNode success = responses
                .putObject(String.valueOf(Routes.successStatus(route)))
                .put("description", "Success")
                .putObject("content");
        if (route.hasRawResponse()) {
            success.putObject(route.getRawResponse().getMediaType());
        } else if (method.isServerStreaming()) {
            success.putObject(MediaType.TEXT_EVENT_STREAM_VALUE)
                    .putObject("schema")
                    .put("type", "string")
                    .put(
                            "description",
                            "Server-sent events. Each has its cursor as its id, and JSON as its data. A last event of the type problem says why the stream ends.")
                    .set("x-data", schemas.reference(method.getOutputType()));
            operation
                    .withArrayProperty("parameters")
                    .addObject()
                    .put("name", "Last-Event-ID")
                    .put("in", "header")
                    .putObject("schema")
                    .put("type", "string");
        } else {
            success.putObject("application/json").set("schema", schemas.reference(method.getOutputType()));
        }
        responses
                .putObject("default")
                .put("description", "A problem, as in RFC 9457")
                .putObject("content")
                .putObject("application/problem+json")
                .set("schema", schemas.problem());
    }

    private void describeRequest(Route route, Descriptor request, ObjectNode operation) {
        ArrayNode parameters = operation.putArray("parameters");
        boolean hasBody = !route.getMethod().equals("GET");
        List<FieldDescriptor> body = new ArrayList<>();
        for (FieldDescriptor field : request.getFields()) {
            if (Routes.pathFields(route).contains(field.getName())) {
                parameters
                        .addObject()
                        .put("name", field.getName())
                        .put("in", "path")
                        .put("required", true)
                        .set("schema", schemas.input(field));
                continue;
            }
            body.add(field);
            if (!hasBody
                    || (route.hasRawRequest()
                            && !field.getName().equals(route.getRawRequest().getField()))) {
                ObjectNode parameter =
                        parameters.addObject().put("name", field.getJsonName()).put("in", "query");
                // Beside a body, the field may come in either.
                if (!hasBody && RequiredFields.includes(field)) {
                    parameter.put("required", true);
                }
                parameter.set("schema", schemas.input(field));
            }
        }
        if (Routes.writes(route)) {
            parameters
                    .addObject()
                    .put("name", "Idempotency-Key")
                    .put("in", "header")
                    .putObject("schema")
                    .put("type", "string")
                    .put("pattern", "^" + Idempotency.KEY.pattern() + "$");
        }
        if (hasBody) {
            ObjectNode requestBody = operation.putObject("requestBody");
            if (body.stream().anyMatch(RequiredFields::includes)) {
                requestBody.put("required", true);
            }
            ObjectNode content = requestBody.putObject("content");
            content.putObject("application/json")
                    .set("schema", schemas.request(body).put("additionalProperties", false));
            if (route.getOauth()) {
                content.putObject("application/x-www-form-urlencoded").set("schema", schemas.request(body));
            }
            if (route.hasRawRequest()) {
                content.putObject(route.getRawRequest().getMediaType());
            }
        }
    }
}

package io.pqtrust.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.Service;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** What the OpenAPI documents call required, is. */
@StackTest
class RequiredFieldsIT {
    /** It needs a client certificate, which this stack does not ask for. */
    private static final String NOT_TRIED = "SimpleReenroll";

    private final Stack stack;

    RequiredFieldsIT(Stack stack) {
        this.stack = stack;
    }

    @ParameterizedTest
    @EnumSource
    void a_request_without_a_required_field_is_refused_for_that_field(Service service) {
        Rest admin = stack.admin(service);
        Rest user = service == Service.KEX ? stack.loggedIn(stack.enroll("required")) : admin;
        List<String> tried = new ArrayList<>();

        document(service)
                .required("paths")
                .forEachEntry((path, methods) -> methods.forEachEntry((method, operation) -> {
                    String name = operation.required("operationId").stringValue();
                    Rest caller = operation.required("security").toString().contains("\"user\"") ? user : admin;
                    Map<String, Object> complete = NOT_TRIED.equals(name) ? Map.of() : requiredIn(operation);
                    for (String missing : complete.keySet()) {
                        Map<String, Object> fields = new HashMap<>(complete);
                        fields.remove(missing);
                        String url = path.replaceAll("\\{\\w+}", "nothing");
                        Rest.Answer answer =
                                method.equals("get") ? caller.get(url + query(fields)) : caller.post(url, fields);
                        answer.isProblem(400, "invalid-request", "the field " + missing + " is missing");
                        tried.add(name + "." + missing);
                    }
                }));

        assertThat(tried)
                .contains(
                        "CreateToken.role",
                        switch (service) {
                            case CA -> "IssueCertificate.csr";
                            case KEX -> "Encapsulate.to";
                            case LEDGER -> "GetProof.nonce";
                        });
    }

    @Test
    void an_answer_has_its_required_fields_even_if_they_are_empty() {
        List<String> required = document(Service.CA)
                .at("/components/schemas/IssuerDetails/required")
                .valueStream()
                .map(JsonNode::stringValue)
                .toList();

        assertThat(required).contains("name", "earlier", "external").doesNotContain("csr");
        assertThat(stack.admin(Service.CA).get("/v1/issuers/root").json(200).propertyNames())
                .containsAll(required);
    }

    private JsonNode document(Service service) {
        return stack.anonymous(service).get("/v3/api-docs").json(200);
    }

    /** Each required field of the query or the body, with a value of its type. */
    private static Map<String, Object> requiredIn(JsonNode operation) {
        Map<String, Object> fields = new HashMap<>();
        for (JsonNode parameter : operation.required("parameters")) {
            if (parameter.has("required")
                    && parameter.required("in").stringValue().equals("query")) {
                fields.put(parameter.required("name").stringValue(), valueOf(parameter.required("schema")));
            }
        }
        JsonNode body = operation.at("/requestBody/content/application~1json/schema");
        for (JsonNode name : body.path("required")) {
            fields.put(name.stringValue(), valueOf(body.required("properties").required(name.stringValue())));
        }
        return fields;
    }

    private static Object valueOf(JsonNode schema) {
        if (schema.has("$ref")) {
            return Map.of();
        } else if (schema.path("format").asString("").equals("date-time")) {
            return "2020-01-01T00:00:00Z";
        } else if (schema.has("enum")) {
            return schema.required("enum").required(1).stringValue();
        }
        return schema.has("items") ? List.of(valueOf(schema.required("items"))) : "AAAA";
    }

    private static String query(Map<String, Object> fields) {
        return fields.entrySet().stream().map(Object::toString).collect(joining("&", "?", ""));
    }
}

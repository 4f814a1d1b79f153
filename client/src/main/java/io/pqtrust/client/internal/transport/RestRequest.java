package io.pqtrust.client.internal.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.Json;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.Routes;
import io.pqtrust.api.v1.Route;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Service;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** Spreads a request's fields over the path, the query and the body, as its route declares. */
final class RestRequest {
    static final JsonFactory JSON = new JsonFactory();
    static final String PROTOBUF = "application/x-protobuf";

    private RestRequest() {}

    static HttpRequest.Builder of(Endpoint endpoint, Route route, Message request) {
        // Envelopes and evidence are mostly bytes, which cost most as JSON. ca-service is upgraded after its clients,
        // so it may read only JSON.
        boolean binary = endpoint.service() == Service.KEX;
        String type = binary ? PROTOBUF : "application/json";
        Message.Builder rest = request.toBuilder();
        String url = endpoint.uri() + path(route, rest);
        HttpRequest.Builder http = HttpRequest.newBuilder()
                .header(
                        "Accept",
                        (route.hasRawResponse() ? route.getRawResponse().getMediaType() : type)
                                + ", application/problem+json");
        if (route.getMethod().equals("GET")) {
            return http.uri(URI.create(url + query(rest))).GET();
        }
        if (route.hasRawRequest()) {
            var body = (ByteString) take(rest, field(rest, route.getRawRequest().getField()));
            return http.uri(URI.create(url + query(rest)))
                    .header("Content-Type", route.getRawRequest().getMediaType())
                    .method(route.getMethod(), BodyPublishers.ofByteArray(body.toByteArray()));
        }
        return http.uri(URI.create(url))
                .header("Content-Type", type)
                .method(
                        route.getMethod(),
                        BodyPublishers.ofByteArray(binary ? rest.build().toByteArray() : json(rest.build())));
    }

    private static String path(Route route, Message.Builder rest) {
        String path = route.getPath();
        for (String name : Routes.pathFields(route)) {
            FieldDescriptor field = field(rest, name);
            String value = FieldText.of(field, take(rest, field));
            // No encoding stops a server from reading these as steps to another route.
            if (value.isEmpty() || value.equals(".") || value.equals("..")) {
                throw new RefusedException(
                        ProblemCode.INVALID_REQUEST, "\"%s\" is not a valid %s".formatted(value, field.getJsonName()));
            }
            path = path.replace("{" + name + "}", encode(value));
        }
        return path;
    }

    private static String query(Message.Builder rest) {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        rest.getAllFields().forEach((field, value) -> {
            for (Object item : field.isRepeated() ? (List<?>) value : List.of(value)) {
                query.add(field.getJsonName() + "=" + encode(FieldText.of(field, item)));
            }
        });
        return query.toString();
    }

    /** Leaves out unset fields: the path has taken some, and an earlier server would refuse those it does not know. */
    private static byte[] json(Message rest) {
        Set<String> set = rest.getAllFields().keySet().stream()
                .map(FieldDescriptor::getJsonName)
                .collect(Collectors.toSet());
        var body = new ByteArrayOutputStream();
        try (JsonParser all = JSON.createParser(ObjectReadContext.empty(), Json.print(rest));
                JsonGenerator kept = JSON.createGenerator(ObjectWriteContext.empty(), body)) {
            all.nextToken();
            kept.writeStartObject();
            while (all.nextToken() == JsonToken.PROPERTY_NAME) {
                if (set.contains(all.currentName())) {
                    kept.copyCurrentStructure(all);
                } else {
                    all.nextToken();
                    all.skipChildren();
                }
            }
            kept.writeEndObject();
        }
        return body.toByteArray();
    }

    static FieldDescriptor field(Message.Builder message, String name) {
        return Json.field(message.getDescriptorForType(), name).orElseThrow();
    }

    private static Object take(Message.Builder message, FieldDescriptor field) {
        Object value = message.getField(field);
        message.clearField(field);
        return value;
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}

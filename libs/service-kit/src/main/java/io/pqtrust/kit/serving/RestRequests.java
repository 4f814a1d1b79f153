package io.pqtrust.kit.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.Json;
import io.pqtrust.api.MessageLimits;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.v1.Route;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URLDecoder;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.web.servlet.function.ServerRequest;

/** Fills a request message from a body, a query and a path, each overriding the one before. */
final class RestRequests {
    private RestRequests() {}

    @SuppressWarnings("unchecked") // A message's builder builds that message's type.
    static <Q extends Message> Q read(Rpc<Q, ?> operation, ServerRequest request, byte[] body) {
        Message.Builder message = operation.emptyRequest().toBuilder();
        readBody(operation.route(), request.servletRequest(), body, message);
        readQuery(request.servletRequest().getQueryString(), message);
        OAuthClient.of(operation.route(), request.servletRequest())
                .ifPresent(client -> set(message, "client_id", client.id()));
        request.pathVariables().forEach((name, text) -> set(message, name, text));
        return (Q) message.build();
    }

    private static void readBody(Route route, HttpServletRequest request, byte[] body, Message.Builder message) {
        if (body.length == 0) {
            return;
        }
        // curl labels whatever it sends as a form unless told otherwise, so the content counts for more than its type.
        boolean json = body[0] == '{'
                || String.valueOf(request.getContentType())
                        .toLowerCase(Locale.ROOT)
                        .contains("json");
        if (route.getOauth() && !json) {
            readForm(new String(body, UTF_8).strip(), message);
        } else if (route.hasRawRequest() && !json) {
            message.setField(
                    message.getDescriptorForType()
                            .findFieldByName(route.getRawRequest().getField()),
                    ByteString.copyFrom(body));
        } else {
            Json.merge(body, message, Json.Unknown.REFUSE);
        }
    }

    private static void readQuery(@Nullable String query, Message.Builder message) {
        for (String pair : query == null ? new String[0] : query.split("&", 0)) {
            String[] parts = pair.split("=", 2);
            // An empty value, as in ?profile=&issuer=, asks for the default.
            if (parts.length == 2 && !parts[1].isEmpty()) {
                set(message, decode(parts[0]), decode(parts[1]));
            }
        }
    }

    /** OAuth 2.0 has a server ignore the parameters that it does not know. */
    private static void readForm(String form, Message.Builder message) {
        String[] pairs = form.split("&", MessageLimits.MAX_ITEMS + 1);
        if (pairs.length > MessageLimits.MAX_ITEMS) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "a form may have at most " + MessageLimits.MAX_ITEMS + " parameters");
        }
        for (String pair : pairs) {
            if (Json.field(message.getDescriptorForType(), decode(pair.split("=", 2)[0]))
                    .isPresent()) {
                readQuery(pair, message);
            }
        }
    }

    static String decode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException e) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "a parameter has a % that two hex digits do not follow", e);
        }
    }

    private static void set(Message.Builder message, String name, String text) {
        Descriptor type = message.getDescriptorForType();
        FieldDescriptor field = Json.field(type, name).orElseThrow(() -> Json.unknownField(type, name));
        if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE && !FieldText.isText(field)) {
            throw new ProblemException(ProblemCode.INVALID_REQUEST, name + " belongs in the body");
        }
        if (field.isRepeated()) {
            message.addRepeatedField(field, FieldText.parse(field, text));
        } else {
            message.setField(field, FieldText.parse(field, text));
        }
    }
}

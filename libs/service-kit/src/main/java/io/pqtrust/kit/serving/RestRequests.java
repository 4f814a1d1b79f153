package io.pqtrust.kit.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.UnsafeByteOperations;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.Json;
import io.pqtrust.api.MessageLimits;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/** Fills a request message from a body, a query and a path, each overriding the one before. */
final class RestRequests {
    private RestRequests() {}

    static <Q extends Message> Q read(Rpc<Q, ?> rpc, HttpCall http) {
        byte[] body = http.body();
        if (http.namesProtobuf(HttpHeaders.CONTENT_TYPE)) {
            return readUrl(http, GrpcRequests.read(rpc, UnsafeByteOperations.unsafeWrap(body)).toBuilder());
        }
        Message.Builder message = rpc.emptyRequest().toBuilder();
        if (body.length > 0 && rpc.route().hasRawRequest() && !http.isJson()) {
            message.setField(
                    message.getDescriptorForType()
                            .findFieldByName(rpc.route().getRawRequest().getField()),
                    UnsafeByteOperations.unsafeWrap(body));
        } else if (body.length > 0) {
            Json.merge(body, message, Json.Unknown.REFUSE);
        }
        return readUrl(http, message);
    }

    static <Q extends Message> Q readForm(Rpc<Q, ?> rpc, HttpCall http) {
        Message.Builder message = rpc.emptyRequest().toBuilder();
        readPairs(new String(http.body(), UTF_8).strip(), message);
        return readUrl(http, message);
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // A message's builder builds that message's type.
    private static <Q extends Message> Q readUrl(HttpCall http, Message.Builder message) {
        readQuery(http.request().getQueryString(), message);
        http.pathVariables().forEach((name, text) -> set(message, name, text));
        return (Q) message.build();
    }

    private static void readQuery(@Nullable String query, Message.Builder message) {
        for (String pair : query == null ? new String[0] : query.split("&", 0)) {
            String[] parts = pair.split("=", 2);
            // An empty value, as in ?profile=&issuer=, asks for the default.
            if (parts.length == 2 && !parts[1].isEmpty()) {
                set(message, HttpCall.urlDecode(parts[0]), HttpCall.urlDecode(parts[1]));
            }
        }
    }

    private static void readPairs(String form, Message.Builder message) {
        String[] pairs = form.split("&", MessageLimits.MAX_ITEMS + 1);
        if (pairs.length > MessageLimits.MAX_ITEMS) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "a form may have at most " + MessageLimits.MAX_ITEMS + " parameters");
        }
        for (String pair : pairs) {
            if (Json.field(message.getDescriptorForType(), HttpCall.urlDecode(pair.split("=", 2)[0]))
                    .isPresent()) {
                readQuery(pair, message);
            }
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

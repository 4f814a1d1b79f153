package io.pqtrust.ca.revocation;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.ca.v1.GetOcspRequest;
import io.pqtrust.api.ca.v1.OcspAnswer;
import io.pqtrust.api.ca.v1.PostOcspRequest;
import io.pqtrust.api.ca.v1.RevocationServiceGrpc;
import io.pqtrust.api.v1.Route;
import io.pqtrust.kit.serving.CachePolicy;
import io.pqtrust.kit.serving.HttpCall;
import io.pqtrust.kit.serving.HttpProtocol;
import io.pqtrust.kit.serving.HttpReply;
import io.pqtrust.kit.serving.HttpRoute;
import io.pqtrust.kit.serving.Rpc;
import java.util.List;
import java.util.function.Function;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Component;

/** OCSP over HTTP (RFC 6960, appendix A): DER by POST, or its base64 in the path by GET. */
@Component
final class OcspProtocol implements HttpProtocol {
    private static final String PATH = "/v1/ocsp";

    private final RevocationApi api;
    private final CachePolicy caching;

    OcspProtocol(RevocationApi api, CachePolicy caching) {
        this.api = api;
        this.caching = caching;
    }

    /** Base64 has slashes, which some clients escape. Tomcat refuses those, and decoding them could change the route. */
    @Bean
    static TomcatConnectorCustomizer escapedSlashes() {
        return connector -> connector.setEncodedSolidusHandling("passthrough");
    }

    @Override
    public List<HttpRoute> routes() {
        Rpc<PostOcspRequest, OcspAnswer> post = api.rpc(RevocationServiceGrpc.getPostOcspMethod());
        Rpc<GetOcspRequest, OcspAnswer> get = api.rpc(RevocationServiceGrpc.getGetOcspMethod());
        return List.of(
                route(PATH, post, http -> http.read(post)),
                route(PATH + "/", post, http -> http.read(post)),
                route(PATH + "/{*request}", get, OcspProtocol::readPath));
    }

    private <Q extends Message> HttpRoute route(String path, Rpc<Q, OcspAnswer> rpc, Function<HttpCall, Q> reader) {
        Route route = rpc.route();
        return HttpRoute.of(
                route.getMethod(),
                path,
                rpc.operation(),
                reader,
                answer -> HttpReply.of(route, answer).cached(caching.of(route, answer)));
    }

    /** Some clients add a slash to an address that ends in one. */
    private static GetOcspRequest readPath(HttpCall http) {
        String base64 = http.pathVariables().getOrDefault("request", "").replaceFirst("^//?", "");
        FieldDescriptor field = GetOcspRequest.getDescriptor().findFieldByNumber(GetOcspRequest.REQUEST_FIELD_NUMBER);
        return GetOcspRequest.newBuilder()
                .setField(field, FieldText.parse(field, base64))
                .build();
    }
}

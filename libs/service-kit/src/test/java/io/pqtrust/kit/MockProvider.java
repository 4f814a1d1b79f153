package io.pqtrust.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;

/** An OpenID Connect provider on loopback. It answers 503 until it is told that it is up. */
final class MockProvider implements AutoCloseable {
    private final HttpServer server;
    private volatile ECKey key = newKey("first");
    private volatile boolean up;

    MockProvider() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        serve(
                "/realm/.well-known/openid-configuration",
                () -> Map.of("issuer", issuer(), "jwks_uri", issuer() + "/keys"));
        serve("/realm/keys", () -> new JWKSet(key).toJSONObject());
        server.start();
    }

    String issuer() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/realm";
    }

    void setUp(boolean answering) {
        up = answering;
    }

    void rollKey() {
        key = newKey(UUID.randomUUID().toString());
    }

    String sign(JWTClaimsSet.Builder claims) {
        return sign(claims, key);
    }

    /** With another key that bears the provider's key id. */
    String forge(JWTClaimsSet.Builder claims) {
        return sign(claims, newKey(key.getKeyID()));
    }

    private static String sign(JWTClaimsSet.Builder claims, ECKey signer) {
        var jwt = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.ES256)
                        .keyID(signer.getKeyID())
                        .build(),
                claims.build());
        try {
            jwt.sign(new ECDSASigner(signer));
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
        return jwt.serialize();
    }

    private static ECKey newKey(String id) {
        try {
            return new ECKeyGenerator(Curve.P_256).keyID(id).generate();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }

    private void serve(String path, Supplier<Map<String, Object>> document) {
        server.createContext(path, exchange -> {
            try (exchange) {
                boolean answering = up;
                exchange.sendResponseHeaders(answering ? 200 : 503, 0);
                if (answering) {
                    exchange.getResponseBody()
                            .write(JSONObjectUtils.toJSONString(document.get()).getBytes(UTF_8));
                }
            }
        });
    }

    @Override
    public void close() {
        server.stop(0);
    }
}

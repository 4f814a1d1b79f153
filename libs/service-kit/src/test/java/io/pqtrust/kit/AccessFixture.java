package io.pqtrust.kit;

import io.pqtrust.api.access.v1.CreateTokenRequest;
import io.pqtrust.api.access.v1.ListTokensRequest;
import io.pqtrust.api.access.v1.OperatorToken;
import io.pqtrust.api.access.v1.RevokeTokenRequest;
import io.pqtrust.api.access.v1.Role;
import io.pqtrust.api.access.v1.TokenServiceGrpc;
import java.util.List;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Import;

/** A service with nothing but the kit. */
final class AccessFixture {
    @EnableAutoConfiguration
    @Import(ServiceKit.class)
    static class Application {}

    private AccessFixture() {}

    static TestService service() {
        return new TestService(Application.class).with("spring.application.name", "test");
    }

    static CreateTokenRequest.Builder token(String name, Role role) {
        return CreateTokenRequest.newBuilder().setName(name).setRole(role);
    }

    static OperatorToken mint(TestService service, CreateTokenRequest.Builder request, String as) {
        return service.call(TokenServiceGrpc.getCreateTokenMethod(), request.build(), as);
    }

    static List<OperatorToken> list(TestService service, String as) {
        return service.call(TokenServiceGrpc.getListTokensMethod(), ListTokensRequest.getDefaultInstance(), as)
                .getTokensList();
    }

    static OperatorToken revoke(TestService service, String name, String as) {
        return service.call(
                TokenServiceGrpc.getRevokeTokenMethod(),
                RevokeTokenRequest.newBuilder().setName(name).build(),
                as);
    }
}

package io.pqtrust.kex.login;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.kex.v1.IntrospectTokenRequest;
import io.pqtrust.api.kex.v1.Introspection;
import io.pqtrust.api.kex.v1.LoginServiceGrpc;
import io.pqtrust.kit.auth.BearerToken;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class LoginApi implements Api {
    private final Logins logins;
    private final UserTokens tokens;

    LoginApi(Logins logins, UserTokens tokens) {
        this.logins = logins;
        this.tokens = tokens;
    }

    @Override
    public ServiceDescriptor service() {
        return LoginServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.inserting(LoginServiceGrpc.getCreateLoginMethod(), logins::challenge)
                        .repeatable(),
                Rpc.of(
                        LoginServiceGrpc.getAnswerLoginMethod(),
                        (request, call) -> logins.answer(request.getId(), request.getSignature(), call)),
                Rpc.of(LoginServiceGrpc.getIntrospectTokenMethod(), (request, call) -> introspect(request, call)));
    }

    private Introspection introspect(IntrospectTokenRequest request, CallContext call) {
        // curl sends a file as it is, with the line end that a shell gave it.
        return tokens.introspect(new BearerToken(request.getToken().strip()), request.getClientId(), call);
    }
}

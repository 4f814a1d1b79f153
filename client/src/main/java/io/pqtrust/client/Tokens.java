package io.pqtrust.client;

import io.pqtrust.api.access.v1.CreateTokenRequest;
import io.pqtrust.api.access.v1.ListTokensRequest;
import io.pqtrust.api.access.v1.ListTokensResponse;
import io.pqtrust.api.access.v1.OperatorToken;
import io.pqtrust.api.access.v1.RevokeTokenRequest;
import io.pqtrust.api.access.v1.TokenServiceGrpc;

/** One service's operator tokens. Each service has its own. */
public final class Tokens {
    private final Connection service;

    Tokens(Connection service) {
        this.service = service;
    }

    /** Makes a token. Its secret is in this answer, and cannot be asked for again. */
    public OperatorToken create(CreateTokenRequest request) {
        return service.callAsOperator(TokenServiceGrpc.getCreateTokenMethod(), request);
    }

    /** The tokens within the caller's scope, oldest first, ended ones too. */
    public Iterable<OperatorToken> list() {
        return Pages.of(
                cursor -> service.callAsOperator(
                        TokenServiceGrpc.getListTokensMethod(),
                        ListTokensRequest.newBuilder().setCursor(cursor).build()),
                ListTokensResponse::getTokensList,
                ListTokensResponse::getNextCursor);
    }

    /** Ends a token at once. The tokens that it made stay. */
    public OperatorToken revoke(String name) {
        return service.callAsOperator(
                TokenServiceGrpc.getRevokeTokenMethod(),
                RevokeTokenRequest.newBuilder().setName(name).build());
    }
}

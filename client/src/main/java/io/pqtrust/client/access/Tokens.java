package io.pqtrust.client.access;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.access.v1.CreateTokenRequest;
import io.pqtrust.api.access.v1.ListTokensRequest;
import io.pqtrust.api.access.v1.ListTokensResponse;
import io.pqtrust.api.access.v1.OperatorToken;
import io.pqtrust.api.access.v1.RevokeTokenRequest;
import io.pqtrust.api.access.v1.TokenServiceGrpc;
import io.pqtrust.client.internal.Pages;
import io.pqtrust.client.internal.transport.Connection;

/** One service's operator tokens. Each service has its own. */
public final class Tokens {
    private final Connection service;

    /** Only the SDK calls this. */
    public Tokens(Connection service) {
        this.service = service;
    }

    /** Makes a token. Its secret is in this answer, and cannot be asked for again. */
    public OperatorToken create(CreateTokenRequest request) {
        Arguments.required(request, "request");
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

    /**
     * Ends a token at once, with its open codes, the tokens that it made, and theirs in turn. The service refuses if that
     * would end the caller's token or the last admin's.
     */
    public OperatorToken revoke(String name) {
        Arguments.required(name, "name");
        return revoke(name, false);
    }

    /** Ends this token alone. Its codes, and the tokens that it made, go on working. */
    public OperatorToken revokeKeepingIssued(String name) {
        Arguments.required(name, "name");
        return revoke(name, true);
    }

    private OperatorToken revoke(String name, boolean keepIssued) {
        return service.callAsOperator(
                TokenServiceGrpc.getRevokeTokenMethod(),
                RevokeTokenRequest.newBuilder()
                        .setName(name)
                        .setKeepIssued(keepIssued)
                        .build());
    }
}

package io.pqtrust.client;

import io.pqtrust.api.Arguments;

/** The three services. */
public enum Service {
    CA("ca-service"),
    KEX("kex-service"),
    LEDGER("ledger-adapter");

    private final String program;

    Service(String program) {
        this.program = program;
    }

    /** The environment variable that holds this service's address, such as {@code PQTRUST_CA_URL}. */
    public String variable(Protocol protocol) {
        Arguments.required(protocol, "protocol");
        return "PQTRUST_" + name() + (protocol == Protocol.REST ? "_URL" : "_GRPC");
    }

    /** The environment variable that holds the operator's token for this service alone. */
    public String tokenVariable() {
        return "PQTRUST_" + name() + "_TOKEN";
    }

    @Override
    public String toString() {
        return program;
    }
}

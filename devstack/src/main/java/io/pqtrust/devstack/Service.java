package io.pqtrust.devstack;

import java.util.List;

/** The three services. */
enum Service {
    CA("ca-service"),
    KEX("kex-service"),
    LEDGER("ledger-adapter");

    private static final int HEAP_MEGABYTES = 384;

    private final String program;

    Service(String program) {
        this.program = program;
    }

    String program() {
        return program;
    }

    String databaseName() {
        return program.replace('-', '_');
    }

    List<String> command() {
        return Programs.command(Programs.service(program), HEAP_MEGABYTES);
    }
}

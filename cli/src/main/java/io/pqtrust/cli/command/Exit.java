package io.pqtrust.cli.command;

/** How a command ends. */
public enum Exit {
    SUCCESS(0),
    /** Refused, or found invalid. */
    REFUSED(1),
    /** Wrong usage, or input that cannot be read. */
    USAGE(2),
    UNREACHABLE(3);

    private final int status;

    Exit(int status) {
        this.status = status;
    }

    public int status() {
        return status;
    }
}

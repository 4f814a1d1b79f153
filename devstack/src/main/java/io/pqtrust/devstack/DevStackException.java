package io.pqtrust.devstack;

/** A stack, or a part of one, could not start. The message is meant for the user: it names the cause. */
public final class DevStackException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DevStackException(String message) {
        super(message);
    }

    public DevStackException(String message, Throwable cause) {
        super(message, cause);
    }
}

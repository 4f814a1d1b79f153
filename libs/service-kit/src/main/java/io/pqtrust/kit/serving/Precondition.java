package io.pqtrust.kit.serving;

/** Something that must hold of the service itself before it runs an operation, whoever calls. */
public interface Precondition {
    /** Throws a problem if the operation must not run now. */
    void require(Rpc<?, ?> operation);
}

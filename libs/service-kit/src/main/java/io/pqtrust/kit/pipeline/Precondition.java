package io.pqtrust.kit.pipeline;

import io.pqtrust.kit.call.CallContext;

/** Something that must hold of the service itself before it runs an operation, whoever calls. */
public interface Precondition {
    /** Throws a problem if the operation must not run now. */
    void require(Operation<?, ?> operation, CallContext call);
}

/** Calls to the services over REST and gRPC, with deadlines and retries. Not public API. */
@NullMarked
package io.pqtrust.client.internal.transport;

import org.jspecify.annotations.NullMarked;

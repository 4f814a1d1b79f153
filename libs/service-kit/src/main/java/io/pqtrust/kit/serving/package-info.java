/** Serves each operation over REST and gRPC from one handler, as its route declares. */
@NullMarked
package io.pqtrust.kit.serving;

import org.jspecify.annotations.NullMarked;

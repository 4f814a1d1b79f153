/** For tests only: a Gateway service in front of Fabric 2.3 peers, which have none. */
@NullMarked
package io.pqtrust.bridge;

import org.jspecify.annotations.NullMarked;

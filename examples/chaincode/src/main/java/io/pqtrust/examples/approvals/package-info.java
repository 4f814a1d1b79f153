/** A chaincode that is not part of pqtrust, and relies on its users. */
@NullMarked
package io.pqtrust.examples.approvals;

import org.jspecify.annotations.NullMarked;

/** Operators' tokens, which each service keeps for itself. */
@NullMarked
package io.pqtrust.kit.token;

import org.jspecify.annotations.NullMarked;

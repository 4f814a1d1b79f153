/** The log of privileged acts and refusals. */
@NullMarked
package io.pqtrust.kit.audit;

import org.jspecify.annotations.NullMarked;

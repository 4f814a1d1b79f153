/** The steps that every call takes, whatever its protocol. */
@NullMarked
package io.pqtrust.kit.pipeline;

import org.jspecify.annotations.NullMarked;

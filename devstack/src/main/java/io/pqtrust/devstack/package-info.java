/** A whole pqtrust stack on one machine, for development, demonstrations and tests. */
@NullMarked
package io.pqtrust.devstack;

import org.jspecify.annotations.NullMarked;

/** The dev stack and the demo. */
@NullMarked
package io.pqtrust.cli.dev;

import org.jspecify.annotations.NullMarked;

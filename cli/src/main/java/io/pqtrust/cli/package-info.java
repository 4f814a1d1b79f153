/** The pqtrust command, which reaches the services through the SDK alone. */
@NullMarked
package io.pqtrust.cli;

import org.jspecify.annotations.NullMarked;

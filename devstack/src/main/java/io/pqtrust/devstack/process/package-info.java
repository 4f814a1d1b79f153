/** Starts, watches, restarts and stops child processes. */
@NullMarked
package io.pqtrust.devstack.process;

import org.jspecify.annotations.NullMarked;

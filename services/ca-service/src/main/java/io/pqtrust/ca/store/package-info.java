/** The certificates that this CA has issued, and their status. */
@NullMarked
package io.pqtrust.ca.store;

import org.jspecify.annotations.NullMarked;

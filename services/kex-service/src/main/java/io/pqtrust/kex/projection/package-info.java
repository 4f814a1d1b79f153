/** Fills the directory and the inboxes from Kafka, verifying every record again. */
@NullMarked
package io.pqtrust.kex.projection;

import org.jspecify.annotations.NullMarked;

/** Attestations, vault items, and erasing the records of a user who has left. */
@NullMarked
package io.pqtrust.client.confidential;

import org.jspecify.annotations.NullMarked;

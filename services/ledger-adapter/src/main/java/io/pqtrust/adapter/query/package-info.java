/** Queries to the contracts, and the channels' health. */
@NullMarked
package io.pqtrust.adapter.query;

import org.jspecify.annotations.NullMarked;

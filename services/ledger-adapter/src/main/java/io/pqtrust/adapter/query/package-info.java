/** Asking the contracts. */
@NullMarked
package io.pqtrust.adapter.query;

import org.jspecify.annotations.NullMarked;

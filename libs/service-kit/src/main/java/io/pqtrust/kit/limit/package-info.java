/** What one caller may take of a replica: calls, processor time, streams and memory. */
@NullMarked
package io.pqtrust.kit.limit;

import org.jspecify.annotations.NullMarked;

/** Commands for the consortium's trust list. */
@NullMarked
package io.pqtrust.cli.trust;

import org.jspecify.annotations.NullMarked;

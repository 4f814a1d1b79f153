/** What a handler knows of the call that it serves. */
@NullMarked
package io.pqtrust.kit.call;

import org.jspecify.annotations.NullMarked;

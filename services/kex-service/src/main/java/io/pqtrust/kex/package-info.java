/** Login, the directory and the inboxes. */
@NullMarked
package io.pqtrust.kex;

import org.jspecify.annotations.NullMarked;

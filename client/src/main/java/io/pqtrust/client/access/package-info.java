/** A service's operator tokens and master keys. */
@NullMarked
package io.pqtrust.client.access;

import org.jspecify.annotations.NullMarked;

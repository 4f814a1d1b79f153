/** What the packages below share. */
@NullMarked
package io.pqtrust.pki;

import org.jspecify.annotations.NullMarked;

/** Who is calling. */
@NullMarked
package io.pqtrust.kit.auth;

import org.jspecify.annotations.NullMarked;

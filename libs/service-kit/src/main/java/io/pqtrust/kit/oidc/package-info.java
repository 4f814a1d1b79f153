/** Operators who sign in at an OpenID Connect provider. */
@NullMarked
package io.pqtrust.kit.oidc;

import org.jspecify.annotations.NullMarked;

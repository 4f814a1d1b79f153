/** Logging in with an identity key. */
@NullMarked
package io.pqtrust.kex.login;

import org.jspecify.annotations.NullMarked;

/** Hosted keys: the service keeps a user's private keys, and exchanges keys in the user's name. */
@NullMarked
package io.pqtrust.kex.hosted;

import org.jspecify.annotations.NullMarked;

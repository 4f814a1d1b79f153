/** Where the CA's private keys live, and how each is used. */
@NullMarked
package io.pqtrust.ca.signing;

import org.jspecify.annotations.NullMarked;

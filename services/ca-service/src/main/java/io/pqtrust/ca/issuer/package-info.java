/** The CAs whose keys this service holds. */
@NullMarked
package io.pqtrust.ca.issuer;

import org.jspecify.annotations.NullMarked;

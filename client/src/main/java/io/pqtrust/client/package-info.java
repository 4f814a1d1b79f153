/** The Java SDK. Start at {@link io.pqtrust.client.PqTrust}. */
@NullMarked
package io.pqtrust.client;

import org.jspecify.annotations.NullMarked;

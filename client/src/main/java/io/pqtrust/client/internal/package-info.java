/** Shared with the pqtrust command. It is no part of the SDK's API, and may change in any release. */
@NullMarked
package io.pqtrust.client.internal;

import org.jspecify.annotations.NullMarked;

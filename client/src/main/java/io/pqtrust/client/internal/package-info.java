/** Settings and file handling, shared with the pqtrust command. This and the packages below it are not public API, and may change in any release. */
@NullMarked
package io.pqtrust.client.internal;

import org.jspecify.annotations.NullMarked;

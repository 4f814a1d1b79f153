/** Keys that the CA makes for a user, and keeps under the user's password. */
@NullMarked
package io.pqtrust.ca.custody;

import org.jspecify.annotations.NullMarked;

/** What a user's device may ask for: to invite another, to list them, and to remove one. */
@NullMarked
package io.pqtrust.ca.device;

import org.jspecify.annotations.NullMarked;

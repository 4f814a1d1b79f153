/** What each kind of certificate holds. */
@NullMarked
package io.pqtrust.ca.profile;

import org.jspecify.annotations.NullMarked;

/** What all three services need. A service imports {@link io.pqtrust.kit.ServiceKit}. */
@NullMarked
package io.pqtrust.kit;

import org.jspecify.annotations.NullMarked;

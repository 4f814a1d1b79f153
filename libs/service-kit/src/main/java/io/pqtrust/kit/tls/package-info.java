/** TLS on a service's ports, and the rule that none is exposed without it by accident. */
@NullMarked
package io.pqtrust.kit.tls;

import org.jspecify.annotations.NullMarked;

/** Post-quantum TLS from files, on providers of its own, so that nothing in the JVM is changed. */
@NullMarked
package io.pqtrust.tls;

import org.jspecify.annotations.NullMarked;

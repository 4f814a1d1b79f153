/** Tests of the whole stack. Without a class here, Maven would compile them all again in every build. */
@NullMarked
package io.pqtrust.e2e;

import org.jspecify.annotations.NullMarked;

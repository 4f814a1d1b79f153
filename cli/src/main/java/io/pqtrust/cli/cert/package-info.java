/** Commands for certificates and their profiles. */
@NullMarked
package io.pqtrust.cli.cert;

import org.jspecify.annotations.NullMarked;

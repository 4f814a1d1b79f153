/** Commands for issuers, their keys and their algorithms. */
@NullMarked
package io.pqtrust.cli.issuer;

import org.jspecify.annotations.NullMarked;

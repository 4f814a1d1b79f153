/** Commands that set up and operate a deployment. */
@NullMarked
package io.pqtrust.cli.admin;

import org.jspecify.annotations.NullMarked;

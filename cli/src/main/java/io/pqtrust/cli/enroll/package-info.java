/** Commands that enrol a user and manage the wallet. */
@NullMarked
package io.pqtrust.cli.enroll;

import org.jspecify.annotations.NullMarked;

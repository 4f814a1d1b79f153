/** Enrolment of many users from a CSV file. */
@NullMarked
package io.pqtrust.cli.bulk;

import org.jspecify.annotations.NullMarked;

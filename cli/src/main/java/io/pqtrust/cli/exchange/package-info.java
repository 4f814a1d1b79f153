/** Commands with which users log in, find each other, and exchange keys and files. */
@NullMarked
package io.pqtrust.cli.exchange;

import org.jspecify.annotations.NullMarked;

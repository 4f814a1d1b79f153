/** Shows an auditor the rows as they are stored. */
@NullMarked
package io.pqtrust.ca.inventory;

import org.jspecify.annotations.NullMarked;

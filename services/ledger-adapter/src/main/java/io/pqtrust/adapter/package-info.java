/** The one service that talks to the ledger. */
@NullMarked
package io.pqtrust.adapter;

import org.jspecify.annotations.NullMarked;

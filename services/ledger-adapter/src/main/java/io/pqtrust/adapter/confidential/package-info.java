/**
 * The APIs of the confidential contracts. They call the ledger directly, so transient data reaches no table, log or
 * topic.
 */
@NullMarked
package io.pqtrust.adapter.confidential;

import org.jspecify.annotations.NullMarked;

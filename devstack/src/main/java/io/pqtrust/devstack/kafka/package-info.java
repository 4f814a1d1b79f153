/** A real single-node Kafka broker. */
@NullMarked
package io.pqtrust.devstack.kafka;

import org.jspecify.annotations.NullMarked;

/** The two Kafka topics that join the services. */
@NullMarked
package io.pqtrust.kit.messaging;

import org.jspecify.annotations.NullMarked;

/** A real PostgreSQL server that needs no installation. */
@NullMarked
package io.pqtrust.devstack.postgres;

import org.jspecify.annotations.NullMarked;

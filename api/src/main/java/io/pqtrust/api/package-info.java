/** What clients and servers share beside the generated messages: problems, routes and the JSON form. */
@NullMarked
package io.pqtrust.api;

import org.jspecify.annotations.NullMarked;

/** Enrolment over Secure Transport, and who a TLS client certificate or an enrolment code stands for. */
@NullMarked
package io.pqtrust.ca.est;

import org.jspecify.annotations.NullMarked;

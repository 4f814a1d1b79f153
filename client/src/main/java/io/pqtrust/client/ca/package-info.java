/** Calls to ca-service: certificates, issuers, profiles, enrolment codes, key custody and receipts. */
@NullMarked
package io.pqtrust.client.ca;

import org.jspecify.annotations.NullMarked;

/** Sealed files: CMS AuthEnvelopedData (RFC 5083) with KEMRecipientInfo (RFC 9629), as streams. */
@NullMarked
package io.pqtrust.pki.cms;

import org.jspecify.annotations.NullMarked;

/** Sealed files: CMS AuthEnvelopedData (RFC 5083) as streams. An anonymous one is for KEM certificates (RFC 9629), and
 * a signed one holds SignedData under an envelope's key. */
@NullMarked
package io.pqtrust.pki.cms;

import org.jspecify.annotations.NullMarked;

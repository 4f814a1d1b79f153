/** Unwraps files as people have them: text encodings, armour, containers and passwords. */
@NullMarked
package io.pqtrust.pki.file;

import org.jspecify.annotations.NullMarked;

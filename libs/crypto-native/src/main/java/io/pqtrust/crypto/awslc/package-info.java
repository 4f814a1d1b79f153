/** The native engine: ML-DSA and ML-KEM on AWS-LC. */
@NullMarked
package io.pqtrust.crypto.awslc;

import org.jspecify.annotations.NullMarked;

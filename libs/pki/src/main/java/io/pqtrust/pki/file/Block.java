package io.pqtrust.pki.file;

import com.google.protobuf.ByteString;
import java.util.Optional;

/**
 * One PEM block, or the whole of a file that has none, in which case the label is empty.
 *
 * @param cipher the value of the {@code DEK-Info} header, which marks a key in OpenSSL's traditional encryption
 */
record Block(String label, Optional<String> cipher, ByteString bytes) {
    static final String TRUST_LIST = "PQTRUST TRUST LIST";

    /** Leaves out the bytes, which may be a key. */
    @Override
    public String toString() {
        return label + " block";
    }
}

package io.pqtrust.pki.file;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** One thing found in a file. */
sealed interface Part {
    /** What it is, with its article. */
    String description();

    /** An item in its standard encoding, which for a private key is PKCS#8. */
    record Plain(FileKind kind, ByteString encoding) implements Part {
        static Plain of(FileKind kind, byte[] encoding) {
            return new Plain(kind, ByteString.copyFrom(encoding));
        }

        @Override
        public String description() {
            return "a " + kind;
        }

        /** Leaves out the encoding, which may be a key. */
        @Override
        public String toString() {
            return description();
        }
    }

    /** What only a password opens. */
    record Locked(String description, Set<FileKind> mayHold, Opener opener) implements Part {}

    /** Something that is recognised only so that it can be named. */
    record Foreign(String description) implements Part {}

    /** Decrypts a locked part. */
    interface Opener {
        List<Part> open(Unlocking unlocking) throws IOException;
    }
}

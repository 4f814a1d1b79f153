package io.pqtrust.pki.file;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** One thing found in a file. */
sealed interface FileItem {
    /** What it is, with its article. */
    String description();

    /** An item in its standard encoding, which for a private key is PKCS#8. */
    record Plain(FileKind kind, ByteString encoding) implements FileItem {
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
    record Locked(String description, Set<FileKind> mayHold, Opener opener) implements FileItem {}

    /** Something that is recognised only so that it can be named. */
    record Foreign(String description) implements FileItem {}

    /** Decrypts a locked part. */
    interface Opener {
        List<FileItem> open(DecryptionContext context) throws IOException;
    }
}

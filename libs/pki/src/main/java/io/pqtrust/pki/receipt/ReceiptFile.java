package io.pqtrust.pki.receipt;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Pem;
import java.util.List;

/** A receipt as text: one PEM block that holds a {@code Signed}, and with it the format's version. */
public final class ReceiptFile {
    private static final String LABEL = "PQTRUST RECEIPT";

    private ReceiptFile() {}

    public static String write(Signed receipt) {
        return Pem.encode(LABEL, receipt.toByteArray());
    }

    /** The block's bytes. Whether they are a receipt at all is for {@link ReceiptVerifier} to say. */
    public static ByteString read(PkiFile file) {
        List<byte[]> blocks = file.labelled(LABEL);
        if (blocks.isEmpty()) {
            throw file.wrongKind("a receipt");
        }
        if (blocks.size() > 1) {
            throw new ProblemException(
                    ProblemCode.MALFORMED_FILE, "the file holds " + blocks.size() + " receipts; give one at a time");
        }
        return ByteString.copyFrom(blocks.get(0));
    }
}

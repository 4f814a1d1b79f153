package io.pqtrust.cli;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.client.Directory;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.client.Wallets;
import io.pqtrust.pki.x509.NameQuery;
import io.pqtrust.pki.x509.Serial;
import java.util.Optional;

/** Reads the {@code SERIAL|NAME} by which a command is told of another user. */
final class Addressee {
    static final String MEANING = "an identity's serial, a wallet here, a common name, or a subject.";

    private Addressee() {}

    /** A wallet gives the very certificate, which says more than a name or a serial. */
    static VerifiedUser find(String text, Wallets wallets, Directory directory) {
        Optional<Serial> serial = NameQuery.asSerial(text);
        if (serial.isPresent()) {
            return directory.find(serial.get());
        }
        if (wallets.contains(text)) {
            return directory.find(wallets.read(text).identity().certificate());
        }
        try {
            return directory.find(text);
        } catch (RefusedException e) {
            // Another CA's serials may be short.
            if (e.is(ProblemCode.UNKNOWN_USER) && text.matches(".*\\d.*")) {
                return directory.find(Serial.tryParse(text).orElseThrow(() -> e));
            }
            throw e;
        }
    }
}

package io.pqtrust.cli.command;

import io.pqtrust.client.Directory;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.client.wallet.Wallets;
import io.pqtrust.pki.record.CertificateQuery;
import java.util.Optional;

/** Reads the {@code SERIAL|NAME} by which a command is told of another user. */
public final class UserArgument {
    public static final String MEANING =
            "an identity's serial, a wallet here, a subject, or a common name within your own organisation.";

    private UserArgument() {}

    /** A wallet gives the very certificate, which says more than a name or a serial. A removed device still names its user. */
    public static VerifiedUser find(String text, Wallets wallets, Directory directory) {
        return CertificateQuery.unlessName(text)
                .map(directory::findRecipient)
                .orElseGet(() -> wallets.contains(text)
                        ? directory.findRecipient(wallets.read(text).identity().certificate())
                        : directory.find(text));
    }

    /** Empty if the text is neither a serial nor a wallet's name. That very identity must be good. */
    public static Optional<VerifiedUser> byCertificate(String text, Wallets wallets, Directory directory) {
        return CertificateQuery.unlessName(text)
                .map(directory::find)
                .or(() -> wallets.contains(text)
                        ? Optional.of(
                                directory.find(wallets.read(text).identity().certificate()))
                        : Optional.empty());
    }

    /** The identity that a serial or a wallet's name stands for, whatever its status. No service is asked. */
    public static Optional<CertificateQuery> identity(String text, Wallets wallets) {
        return CertificateQuery.unlessName(text)
                .or(() -> wallets.contains(text)
                        ? Optional.of(CertificateQuery.of(
                                wallets.read(text).identity().ref()))
                        : Optional.empty());
    }
}

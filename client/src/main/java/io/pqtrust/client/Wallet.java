package io.pqtrust.client;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.client.internal.wallet.WalletEntries;
import io.pqtrust.client.internal.wallet.WalletFile;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.client.wallet.DirectoryWalletStore;
import io.pqtrust.client.wallet.WalletStore;
import io.pqtrust.client.wallet.v1.StoredWallet;
import io.pqtrust.pki.x509.Serial;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The part of a user's wallet that needs no password: the certificates. */
public final class Wallet {
    private final WalletFile file;
    private final boolean encrypted;
    private final List<CertificateChain> identities;
    private final List<CertificateChain> kems;

    Wallet(WalletFile file, boolean encrypted, List<CertificateChain> identities, List<CertificateChain> kems) {
        this.file = file;
        this.encrypted = encrypted;
        this.identities = identities;
        this.kems = kems;
    }

    /** The certificates, of which there must be one of each kind. Only the SDK calls this. */
    public static Wallet of(WalletFile file, StoredWallet stored) {
        if (stored.getIdentityChainsCount() == 0 || stored.getKemChainsCount() == 0) {
            throw stored.hasPending() ? file.unfinished() : file.damaged("its certificates are missing", null);
        }
        return new Wallet(
                file,
                stored.hasEncryptedKeys(),
                stored.getIdentityChainsList().stream().map(file::credential).toList(),
                stored.getKemChainsList().stream().map(file::credential).toList());
    }

    public String name() {
        return file.name();
    }

    /** Its file. Fails with a {@link SettingsException} if the wallet is not in a directory. */
    public Path path() {
        if (file.store() instanceof DirectoryWalletStore directory) {
            return directory.pathOf(name());
        }
        throw new SettingsException("the " + this + " has no path, since it is in " + file.store());
    }

    /** If not, only the file's permissions protect the private keys. */
    public boolean isEncrypted() {
        return encrypted;
    }

    /** The current identity certificate, whose serial is how others address this user. */
    public CertificateChain identity() {
        return identities.get(identities.size() - 1);
    }

    /** The current KEM certificate. */
    public CertificateChain kem() {
        return kems.get(kems.size() - 1);
    }

    /** Every KEM certificate that an envelope may have been sent to. Only the SDK calls this. */
    public List<CertificateChain> kems() {
        return kems;
    }

    CertificateChain withSerial(Serial serial) {
        return Stream.concat(identities.stream(), kems.stream())
                .filter(held -> held.serial().equals(serial))
                .findFirst()
                .orElseThrow(() -> new RefusedException(
                        ProblemCode.UNKNOWN_CERTIFICATE, "certificate " + serial + " is not in the " + this));
    }

    /** The identity that a KEM certificate is bound to, or an identity itself. Only the SDK calls this. */
    public CertificateChain identityOf(CertificateChain held) {
        Arguments.required(held, "held");
        return identities.stream()
                .filter(identity -> held.certificate().isBoundTo(identity.certificate()))
                .findFirst()
                .orElse(held);
    }

    /** Only the SDK calls this. */
    public WalletEntries entries(WalletStore.Kind kind) {
        Arguments.required(kind, "kind");
        return file.entries(kind);
    }

    /** Only the SDK calls this. */
    public WalletFile file() {
        return file;
    }

    @Override
    public String toString() {
        return "wallet " + name();
    }
}

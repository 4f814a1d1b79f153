package io.pqtrust.client;

import java.nio.file.Path;
import java.util.List;

/** The part of a user's wallet that needs no password: the certificates. */
public final class Wallet {
    private final WalletFile file;
    private final boolean encrypted;
    private final List<Credential> identities;
    private final List<Credential> kems;

    Wallet(WalletFile file, boolean encrypted, List<Credential> identities, List<Credential> kems) {
        this.file = file;
        this.encrypted = encrypted;
        this.identities = identities;
        this.kems = kems;
    }

    public String name() {
        return file.name();
    }

    public Path path() {
        return file.path();
    }

    /** If not, only the file's permissions protect the private keys. */
    public boolean isEncrypted() {
        return encrypted;
    }

    /** The current identity certificate, whose serial is how others address this user. */
    public Credential identity() {
        return identities.get(identities.size() - 1);
    }

    /** The current KEM certificate. */
    public Credential kem() {
        return kems.get(kems.size() - 1);
    }

    /** Every KEM certificate that an envelope may have been sent to. */
    List<Credential> kems() {
        return kems;
    }

    WalletFile file() {
        return file;
    }

    @Override
    public String toString() {
        return "wallet " + name();
    }
}

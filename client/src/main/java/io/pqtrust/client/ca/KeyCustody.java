package io.pqtrust.client.ca;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CreateCustodyRequest;
import io.pqtrust.api.ca.v1.Custody;
import io.pqtrust.api.ca.v1.CustodyServiceGrpc;
import io.pqtrust.api.ca.v1.EndCustodyRequest;
import io.pqtrust.api.ca.v1.RecoverCustodyRequest;
import io.pqtrust.client.Enrolled;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.SealedFiles;
import io.pqtrust.client.SettingsException;
import io.pqtrust.client.UnreachableException;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.WalletPasswords;
import io.pqtrust.client.internal.enrollment.Enroller;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.client.internal.wallet.WalletFile;
import io.pqtrust.client.internal.wallet.WalletLock;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.client.wallet.v1.StoredWallet;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.record.CodeText;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Keys that the CA makes and keeps under a user's password. The CA sees the keys and the password, so it could act as
 * the user; keys from {@link PqTrust#enroll} never leave this machine.
 */
public final class KeyCustody {
    private final Enroller enroller;
    private final Connection ca;

    /** Only the SDK calls this. */
    public KeyCustody(Enroller enroller) {
        this.enroller = enroller;
        this.ca = enroller.ca();
    }

    /** Has keys made and certified, for the request's code or else with the operator's token. */
    public Custody create(CreateCustodyRequest request) {
        Arguments.required(request, "request");
        ca.requireConfidential();
        if (request.getCode().isEmpty()) {
            return ca.callAsOperator(CustodyServiceGrpc.getCreateCustodyMethod(), request);
        }
        CodeText code = RefusedException.checking(() -> CodeText.parse(request.getCode()));
        Custody made = ca.callAsAnyone(
                CustodyServiceGrpc.getCreateCustodyMethod(),
                request.toBuilder().setCode(code.reveal()).build());
        Codes.requireUnderItsRoot(code, made.getIdentity());
        return made;
    }

    /**
     * Gets the keys again, by the serial of any of their certificates. Refuses keys that are revoked, held, expired or
     * replaced by a rekey.
     */
    public Custody recover(Serial serial, char[] password) {
        Arguments.required(serial, "serial");
        Arguments.required(password, "password");
        Custody custody = recoverOldKeys(serial, password);
        requireCurrent(custody.getIdentity());
        if (custody.hasKem()) {
            requireCurrent(custody.getKem());
        }
        requireNotReplaced(custody.getIdentity());
        return custody;
    }

    /** Gets the keys again even if they are revoked, expired or replaced, to open what was sealed to them. */
    public Custody recoverOldKeys(Serial serial, char[] password) {
        Arguments.required(serial, "serial");
        Arguments.required(password, "password");
        ca.requireConfidential();
        return ca.callAsAnyone(
                CustodyServiceGrpc.getRecoverCustodyMethod(),
                RecoverCustodyRequest.newBuilder()
                        .setSerial(serial.toString())
                        .setPassword(new String(password))
                        .build());
    }

    /** Destroys the CA's copy of the keys, with an admin's token. */
    public void destroy(Serial serial) {
        Arguments.required(serial, "serial");
        ca.callAsOperator(
                CustodyServiceGrpc.getEndCustodyMethod(),
                EndCustodyRequest.newBuilder().setSerial(serial.toString()).build());
    }

    /** Like {@link PqTrust#enroll}, with keys that the CA makes and keeps. */
    public Enrolled enroll(String wallet, EnrollmentOptions options, char[] password) {
        Arguments.required(wallet, "wallet");
        Arguments.required(options, "options");
        Arguments.required(password, "password");
        EnrollmentOptions terms = enroller.requireIssuable(enroller.resolved(options));
        var request = CreateCustodyRequest.newBuilder()
                .setPassword(new String(password))
                .setSignatureAlgorithm(terms.signature().name())
                .setKemAlgorithm(terms.kem().name());
        if (terms.code() == null) {
            request.setSubject(terms.subject().toString())
                    .setProfile(terms.profile())
                    .setIssuer(terms.issuer());
        } else {
            request.setCode(terms.code().reveal());
        }
        return awaitUsable(store(wallet, password, () -> create(request.build())));
    }

    /** Makes a new wallet from the keys in custody. The CA never had the prekeys, so new ones replace them. */
    public Wallet restore(String wallet, Serial serial, char[] password) {
        Arguments.required(wallet, "wallet");
        Arguments.required(serial, "serial");
        Arguments.required(password, "password");
        UnlockedWallet user = store(wallet, password, () -> recover(serial, password));
        return awaitUsable(user).wallet();
    }

    /** Makes a wallet from {@link #recoverOldKeys}, for {@link SealedFiles#open}. It publishes nothing. */
    public Wallet restoreOldKeys(String wallet, Serial serial, char[] password) {
        Arguments.required(wallet, "wallet");
        Arguments.required(serial, "serial");
        Arguments.required(password, "password");
        return store(wallet, password, () -> recoverOldKeys(serial, password)).wallet();
    }

    /** Unlike an enrolment, this cannot be repeated once the wallet is written, so a failure names the last step. */
    private Enrolled awaitUsable(UnlockedWallet user) {
        String lastStep = "; the " + user.wallet() + " is written, so finish with `pqtrust exchange prekeys --as "
                + user.wallet().name() + "`, or in the SDK topUpPrekeys";
        try {
            return enroller.awaitUsable(user);
        } catch (SettingsException e) {
            throw new SettingsException(e.getMessage() + lastStep, e);
        } catch (UnreachableException e) {
            throw new UnreachableException(e.getMessage() + lastStep, e);
        }
    }

    private static void requireCurrent(Certificate certificate) {
        switch (certificate.getStatus()) {
            case CERTIFICATE_STATUS_ACTIVE -> {}
            case CERTIFICATE_STATUS_EXPIRED ->
                throw old(ProblemCode.CERTIFICATE_EXPIRED.text(), certificate, "has expired");
            case CERTIFICATE_STATUS_HELD -> throw old(ProblemCode.CERTIFICATE_HELD.text(), certificate, "is on hold");
            default ->
                throw old(
                        ProblemCode.CERTIFICATE_REVOKED.text(),
                        certificate,
                        "is revoked ("
                                + FieldText.of(certificate.getRevocation().getReason()) + ")");
        }
    }

    /** This is the newest certificate for the keys in custody, so any renewal of it is for others. */
    private static void requireNotReplaced(Certificate identity) {
        if (identity.hasRenewedBy()) {
            throw old("keys-replaced", identity, "was replaced by " + identity.getRenewedBy());
        }
    }

    private static RefusedException old(String code, Certificate certificate, String state) {
        return new RefusedException(
                code,
                "the keys in custody are not in use: certificate " + certificate.getSerial() + " " + state
                        + (certificate.hasRenewedBy() ? ", and the keys of a rekey are never in custody" : "")
                        + "; to open what was sealed to them, recover them with --old-keys, or in the SDK restoreOldKeys",
                null);
    }

    private UnlockedWallet store(String name, char[] password, Supplier<Custody> fetch) {
        WalletFile file = enroller.wallets().file(name);
        return WalletLock.withLock(file, () -> {
            file.requireAbsent();
            // Asked for first, so that a typing mistake costs no certificate.
            WalletPasswords own = file.resolvePassword(enroller.wallets().passwords());
            Custody custody = fetch.get();
            if (!custody.hasKem()) {
                throw new RefusedException(
                        ProblemCode.WRONG_KEY_USAGE,
                        "certificate " + custody.getIdentity().getSerial()
                                + " is no user's, so it makes no wallet; recover its key as a file");
            }
            return RefusedException.checking(() -> write(file, custody, password, own));
        });
    }

    private static UnlockedWallet write(WalletFile file, Custody custody, char[] password, WalletPasswords own) {
        List<PrivateKey> keys = Stream.of(custody.getIdentityKey(), custody.getKemKey())
                .map(pem -> PkiFile.of(pem.getBytes(US_ASCII), () -> Optional.of(password.clone()))
                        .privateKey())
                .toList();
        StoredWallet.Builder stored = file.withKeys(keys, own);
        Stream.concat(
                        custody.getEarlierChainsList().stream(),
                        Stream.of(
                                custody.getIdentity().getPem(), custody.getKem().getPem()))
                .map(CertificateChain::of)
                .forEach(credential -> {
                    if (credential.certificate().isBound()) {
                        stored.addKemChains(credential.requireHolds(keys.get(1)).pem());
                    } else {
                        stored.addIdentityChains(
                                credential.requireHolds(keys.get(0)).pem());
                    }
                });
        file.create(stored.build());
        return new UnlockedWallet(Wallet.of(file, stored.build()), keys);
    }
}

package io.pqtrust.client;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.kex.v1.Deposit;
import io.pqtrust.api.kex.v1.DepositKeysRequest;
import io.pqtrust.api.kex.v1.HostedLogin;
import io.pqtrust.api.kex.v1.KeyServiceGrpc;
import io.pqtrust.api.kex.v1.LoginByNameRequest;
import io.pqtrust.api.kex.v1.LoginByPasswordRequest;
import io.pqtrust.api.kex.v1.UserToken;
import io.pqtrust.api.kex.v1.WithdrawKeysRequest;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.client.wallet.Wallets;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.UserSearchResults;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.x509.PrivateKeyFile;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keys that kex-service keeps for a user. <b>This trusts the service</b>, which sees the password, the private keys and
 * every key exchanged. A {@link Session} trusts it with none of these.
 */
public final class HostedKeys {
    /** The service takes no more, and envelopes expire long before so many renewals. */
    private static final int MAX_KEM_KEYS = 16;

    private final Connection kex;
    private final Wallets wallets;
    private final Settings settings;

    HostedKeys(Connection kex, Wallets wallets, Settings settings) {
        this.kex = kex;
        this.wallets = wallets;
        this.settings = settings;
    }

    /** Deposits a copy of a wallet's keys. A fallback prekey that the service keeps takes the place of the wallet's prekeys. */
    public Deposit deposit(String wallet, char[] password) {
        Arguments.required(wallet, "wallet");
        Arguments.required(password, "password");
        UnlockedWallet user = wallets.unlock(wallet);
        List<CertificateChain> kems = user.wallet().kems();
        return deposit(
                CertificateQuery.of(user.wallet().identity().ref()),
                pem(Stream.of(user.identityKey())),
                pem(kems.stream().skip(Math.max(0, kems.size() - MAX_KEM_KEYS)).map(user::keyOf)),
                password);
    }

    /** Deposits two PKCS#8 files, as the CA's custody gives them. An encrypted one must be under this password. */
    public Deposit deposit(Serial identity, byte[] identityKey, byte[] kemKey, char[] password) {
        return deposit(CertificateQuery.of(identity), identityKey, kemKey, password);
    }

    /** Deposits two PKCS#8 files, with the issuer's key hash to tell apart two CAs' certificates with one serial. */
    public Deposit deposit(CertificateQuery identity, byte[] identityKey, byte[] kemKey, char[] password) {
        Arguments.required(identity, "identity");
        Arguments.required(identityKey, "identityKey");
        Arguments.required(kemKey, "kemKey");
        Arguments.required(password, "password");
        kex.requireConfidential();
        return kex.callAsAnyone(
                KeyServiceGrpc.getDepositKeysMethod(),
                DepositKeysRequest.newBuilder()
                        .setSerial(identity.serial().toString())
                        .setIssuerKeyHash(identity.issuerKeyHash())
                        .setIdentityKey(ByteString.copyFrom(identityKey))
                        .setKemKey(ByteString.copyFrom(kemKey))
                        .setPassword(new String(password))
                        .build());
    }

    /** Logs in to kex-service itself. The password is not kept, so log in again once the token has expired. */
    public HostedSession login(Serial identity, char[] password) {
        return login(CertificateQuery.of(identity), password);
    }

    /**
     * Logs in to kex-service itself, with the issuer's key hash to tell apart two CAs' certificates with one serial.
     */
    public HostedSession login(CertificateQuery identity, char[] password) {
        Arguments.required(identity, "identity");
        Arguments.required(password, "password");
        return new HostedSession(
                kex, identity, login(identity, password, settings.login().audience()));
    }

    /** Gets a token that is good only for the application of that name. */
    public LoginToken login(Serial identity, char[] password, String audience) {
        return login(CertificateQuery.of(identity), password, audience);
    }

    /**
     * Gets a token for an application, with the issuer's key hash to tell apart two CAs' certificates with one serial.
     */
    public LoginToken login(CertificateQuery identity, char[] password, String audience) {
        Arguments.required(identity, "identity");
        Arguments.required(password, "password");
        Arguments.required(audience, "audience");
        kex.requireConfidential();
        return LoginToken.of(kex.callAsAnyone(
                KeyServiceGrpc.getLoginByPasswordMethod(),
                LoginByPasswordRequest.newBuilder()
                        .setSerial(identity.serial().toString())
                        .setIssuerKeyHash(identity.issuerKeyHash())
                        .setPassword(new String(password))
                        .setAudience(audience)
                        .setService(kex.loginUrl())
                        .build()));
    }

    /**
     * Logs in to kex-service itself, by a common name or a subject that fits one hosted user.
     *
     * @throws RefusedException with {@code challenge-failed}, whether the name or the password is wrong, the name fits
     *     several users, or wrong passwords have locked the login
     */
    public HostedSession login(String name, char[] password) {
        Arguments.required(name, "name");
        Arguments.required(password, "password");
        HostedLogin login = loginByName(name, password, settings.login().audience());
        return new HostedSession(kex, UserSearchResults.identityOf(login.getUser()), tokenOf(login));
    }

    /** Gets a token for an application, by the user's name. */
    public LoginToken login(String name, char[] password, String audience) {
        Arguments.required(name, "name");
        Arguments.required(password, "password");
        Arguments.required(audience, "audience");
        return tokenOf(loginByName(name, password, audience));
    }

    private HostedLogin loginByName(String name, char[] password, String audience) {
        kex.requireConfidential();
        return kex.callAsAnyone(
                KeyServiceGrpc.getLoginByNameMethod(),
                LoginByNameRequest.newBuilder()
                        .setName(name)
                        .setPassword(new String(password))
                        .setAudience(audience)
                        .setService(kex.loginUrl())
                        .build());
    }

    private static LoginToken tokenOf(HostedLogin login) {
        return LoginToken.of(UserToken.newBuilder()
                .setToken(login.getToken())
                .setExpiresAt(login.getExpiresAt())
                .build());
    }

    /** Deletes any user's deposit, with the operator's token. */
    public void withdraw(Serial identity) {
        withdraw(CertificateQuery.of(identity));
    }

    /** Deletes a user's deposit, with the issuer's key hash to tell apart two CAs' certificates with one serial. */
    public void withdraw(CertificateQuery identity) {
        Arguments.required(identity, "identity");
        kex.callAsOperator(
                KeyServiceGrpc.getWithdrawKeysMethod(),
                WithdrawKeysRequest.newBuilder()
                        .setSerial(identity.serial().toString())
                        .setIssuerKeyHash(identity.issuerKeyHash())
                        .build());
    }

    private static byte[] pem(Stream<PrivateKey> keys) {
        return keys.map(PrivateKeyFile::unencrypted)
                .collect(Collectors.joining())
                .getBytes(US_ASCII);
    }
}

package io.pqtrust.kex;

import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.api.kex.v1.DecapsulateRequest;
import io.pqtrust.api.kex.v1.Deposit;
import io.pqtrust.api.kex.v1.DepositKeysRequest;
import io.pqtrust.api.kex.v1.EncapsulateRequest;
import io.pqtrust.api.kex.v1.FindUsersRequest;
import io.pqtrust.api.kex.v1.FindUsersResponse;
import io.pqtrust.api.kex.v1.GetUserRequest;
import io.pqtrust.api.kex.v1.KeyServiceGrpc;
import io.pqtrust.api.kex.v1.LoginByPasswordRequest;
import io.pqtrust.api.kex.v1.User;
import io.pqtrust.api.kex.v1.UserServiceGrpc;
import io.pqtrust.api.kex.v1.WithdrawKeysRequest;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.kit.RoutesOutsidePipeline;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.auth.BearerToken;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.PrivateKeyFile;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.EncryptedPrivateKeyInfo;
import org.bouncycastle.asn1.pkcs.EncryptionScheme;
import org.bouncycastle.asn1.pkcs.KeyDerivationFunc;
import org.bouncycastle.asn1.pkcs.PBES2Parameters;
import org.bouncycastle.asn1.pkcs.PBKDF2Params;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Finding users by name and across renewals, and hosting their keys, in a consortium with two members' CAs. */
class UsersTest {
    private static final String PASSWORD = "correct horse";

    private static TestService service;
    private static TestConsortium consortium;
    private static TestAuthority issuer;
    private static TestAuthority rival;
    private static TestLedger ledger;

    @BeforeAll
    static void start() {
        service = new TestService(KexService.class);
        consortium = new TestConsortium(service.clock());
        issuer = consortium.issuer();
        rival = consortium.newRoot("CN=Rival Root");
        ledger = new TestLedger(service, consortium);
        ledger.found(rival);
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @BeforeEach
    void beat() {
        ledger.commit(consortium.root().heartbeat(), issuer.heartbeat(), rival.heartbeat());
    }

    @Test
    void no_route_bypasses_the_pipeline() {
        assertThat(RoutesOutsidePipeline.of(service)).isEmpty();
    }

    @Test
    void a_name_matches_in_any_case_and_order_and_stays_text() {
        TestUser zoe = ledger.anchored(issuer.user("/CN=Zoë O'Neil \\/ {50%},_/O=Bank A"));

        assertThat(named("ZOË  o'neil / {50%},_")).containsExactly(serial(zoe));
        assertThat(named("/O=bank a/CN=Zoë O'Neil \\/ {50%},_")).containsExactly(serial(zoe));
        assertThat(named("Zoë")).isEmpty();
        assertThat(named("%")).isEmpty();
        assertRefused(ProblemCode.INVALID_NAME, "missing", () -> named(" "));
    }

    @Test
    void a_renewed_user_is_one_candidate_and_current_only_once_keys_can_be_sent() {
        TestUser old = ledger.anchored(issuer.user("CN=Renate"));
        TestUser renewed = issuer.again(old);

        ledger.commit(renewed.identity().toRecord());
        assertThat(named("Renate")).containsExactly(serial(old));
        assertThat(get(old).hasRenewedAs()).isFalse();

        ledger.commit(renewed.kem().toRecord());
        assertThat(named("Renate")).containsExactly(serial(renewed));
        assertThat(get(old).getRenewedAs()).isEqualTo(serial(renewed));
        assertThat(get(renewed).hasRenewedAs()).isFalse();

        ledger.commit(issuer.revoke(old.identity()));
        assertRefused(
                ProblemCode.CERTIFICATE_REVOKED, "current identity is certificate " + serial(renewed), () -> get(old));
    }

    @Test
    void another_members_copy_of_a_user_id_is_another_user() {
        TestUser real = ledger.anchored(issuer.user("CN=Copied"));
        TestUser copy = ledger.anchored(rival.again(real));

        assertThat(named("Copied")).containsExactly(serial(copy), serial(real));
        assertThat(get(real).hasRenewedAs()).isFalse();
    }

    @Test
    void neither_a_hold_nor_a_revocation_hands_a_name_to_a_namesake() {
        TestUser first = ledger.anchored(issuer.user("CN=Kim,O=Bank A"));
        TestUser second = ledger.anchored(issuer.user("CN=Kim,O=Bank B"));

        ledger.commit(issuer.hold(first.identity()));
        assertThat(named("Kim")).containsExactly(serial(second), serial(first));

        ledger.commit(issuer.revoke(first.identity()));
        assertThat(named("Kim")).containsExactly(serial(second));
        assertThat(find("Kim").getFormerUsersList()).map(Candidate::getSerial).containsExactly(serial(first));
        assertThat(find("Kim").getMore()).isTrue();
    }

    @Test
    void a_user_who_was_revoked_and_continued_is_nobodys_namesake() {
        TestUser old = ledger.anchored(issuer.user("CN=Connie,O=Bank A"));
        ledger.commit(issuer.revoke(old.identity()));
        TestUser continued = ledger.anchored(issuer.again(old));

        assertThat(named("Connie")).containsExactly(serial(continued));
        assertThat(find("Connie").getFormerUsersList()).isEmpty();
        assertThat(find("Connie").getMore()).isFalse();
    }

    @Test
    void a_hosted_users_name_for_a_recipient_reaches_neither_another_organisation_nor_a_namesake() {
        TestUser sender = ledger.anchored(issuer.user("CN=Hosted,O=Bank B"));
        TestUser leaver = ledger.anchored(issuer.user("CN=Bob,O=Bank B"));
        ledger.anchored(issuer.user("CN=Bob,O=Bank C"));
        ledger.commit(issuer.revoke(leaver.identity()));
        beat();
        deposit(files(sender));
        String token = login(sender, PASSWORD);
        var toBob = EncapsulateRequest.newBuilder().addTo("bob").build();

        assertRefused(
                ProblemCode.UNKNOWN_USER,
                "has left",
                () -> service.call(KeyServiceGrpc.getEncapsulateMethod(), toBob, token));

        ledger.anchored(issuer.user("CN=Bob,O=Bank B"));
        assertRefused(
                ProblemCode.AMBIGUOUS,
                "who has left",
                () -> service.call(KeyServiceGrpc.getEncapsulateMethod(), toBob, token));
    }

    @Test
    void a_copy_of_a_serial_that_is_anchored_first_neither_captures_nor_blocks_it() {
        TestUser real = issuer.user("CN=Original");
        ledger.anchored(rival.user("CN=Impostor", real.identity().ref().serial()));
        assertRefused(ProblemCode.UNKNOWN_CERTIFICATE, "not on the ledger", () -> get(real));

        ledger.anchored(real);

        assertThat(get(real).getSubject()).isEqualTo("CN=Original");
        assertThat(ledger.login(real)).isNotEmpty();
        deposit(files(real));
        assertUnlocks(login(real, PASSWORD));
    }

    @Test
    void a_copied_serial_that_is_bound_to_no_issuer_needs_its_issuer_or_its_certificate() {
        Serial unbound = Serial.random();
        ledger.anchored(rival.user("CN=Impostor", unbound));
        TestUser real = ledger.anchored(issuer.user("CN=Veteran", unbound));
        String issuerKeyHash = real.identity().ref().issuerKeyHash();
        var asked = GetUserRequest.newBuilder().setSerial(serial(real));

        assertRefused(ProblemCode.AMBIGUOUS, issuerKeyHash, () -> get(real));
        assertThat(List.of(
                        asked.clone().setIssuerKeyHash(issuerKeyHash),
                        asked.clone()
                                .setSha256(
                                        Sha256.hex(real.identity().certificate().der()))))
                .map(request -> service.call(UserServiceGrpc.getGetUserMethod(), request.build())
                        .getSubject())
                .containsOnly("CN=Veteran");
        assertThat(find("Veteran").getUsers(0).getIssuerKeyHash()).isEqualTo(issuerKeyHash);

        assertThat(ledger.login(real)).isNotEmpty();
        deposit(files(real).setIssuerKeyHash(issuerKeyHash));
        var login = LoginByPasswordRequest.newBuilder()
                .setSerial(serial(real))
                .setIssuerKeyHash(issuerKeyHash)
                .setPassword(PASSWORD);
        assertUnlocks(service.call(KeyServiceGrpc.getLoginByPasswordMethod(), login.build(), null)
                .getToken());
    }

    @Test
    void a_broad_name_gives_twenty_and_says_that_there_are_more() {
        IntStream.range(0, 21)
                .forEach(n -> ledger.commit(
                        issuer.user("CN=Clerk " + n + ",O=Crowd").identity().toRecord()));

        assertThat(find("O=Crowd").getUsersList()).hasSize(20);
        assertThat(find("O=Crowd").getMore()).isTrue();
    }

    @Test
    void only_the_holder_of_both_keys_can_deposit_them() {
        TestUser user = ledger.anchored(issuer.user("Depositor"));
        TestUser other = issuer.user("Other");

        assertRefused(
                ProblemCode.CHALLENGE_FAILED,
                "identityKey is not the key",
                () -> deposit(files(user).setIdentityKey(files(other).getIdentityKey())));
        assertRefused(
                ProblemCode.CHALLENGE_FAILED,
                "kemKey is not the key",
                () -> deposit(files(user).setKemKey(files(other).getKemKey())));
        assertRefused(
                ProblemCode.INVALID_REQUEST,
                "8 to 1024",
                () -> deposit(files(user).setPassword("short")));
        assertRefused(ProblemCode.UNKNOWN_KEY, "no keys are hosted", () -> login(user, PASSWORD));
    }

    @Test
    void a_stranger_can_ask_for_little_password_hashing_and_only_five_times() throws IOException {
        TestUser user = ledger.anchored(issuer.user("Target"));
        var scheme = new PBES2Parameters(
                new KeyDerivationFunc(PKCSObjectIdentifiers.id_PBKDF2, new PBKDF2Params(new byte[16], 5_000_000)),
                new EncryptionScheme(NISTObjectIdentifiers.id_aes256_CBC, new DEROctetString(new byte[16])));
        var costly = new EncryptedPrivateKeyInfo(
                new AlgorithmIdentifier(PKCSObjectIdentifiers.id_PBES2, scheme), new byte[64]);
        DepositKeysRequest.Builder request = files(user).setIdentityKey(ByteString.copyFrom(costly.getEncoded()));

        for (int attempt = 0; attempt < 5; attempt++) {
            assertRefused(ProblemCode.TOO_LARGE, "more than 1200000 rounds", () -> deposit(request));
        }

        assertRefused(ProblemCode.TOO_MANY_GUESSES, "try again at", () -> deposit(request));
        assertThat(deposit(files(user)).getSerial()).isEqualTo(serial(user));
    }

    @Test
    void the_two_halves_of_a_paired_key_are_deposited_as_the_command_exports_them() {
        PrivateKey pair = PrivateKey.generate(Catalogue.named("Alt-Ed25519-ML-DSA-65"));
        TestUser like = issuer.user("Paired");
        var old = like.identity().certificate();
        Registration identity = issuer.issue(CertificateDraft.identity(
                old.subject(), pair.publicKey(), UUID.randomUUID(), old.notBefore(), old.notAfter()));
        Registration kem = issuer.issue(CertificateDraft.kem(
                        identity.certificate(), like.kemKey().publicKey(), old.notBefore(), old.notAfter()))
                .boundTo(identity);
        TestUser user = ledger.anchored(new TestUser(issuer, identity, pair, kem, like.kemKey()));
        String halves = PrivateKeyFile.unencrypted(pair.primary())
                + PrivateKeyFile.unencrypted(pair.alternative().orElseThrow());

        deposit(files(user).setIdentityKey(ByteString.copyFromUtf8(halves)));

        assertUnlocks(login(user, PASSWORD));
    }

    @Test
    void five_wrong_passwords_bar_the_right_one_for_a_while_but_end_no_session() {
        TestUser user = ledger.anchored(issuer.user("Guessed"));
        deposit(files(user));
        String token = login(user, PASSWORD);

        for (int attempt = 0; attempt < 5; attempt++) {
            assertRefused(ProblemCode.CHALLENGE_FAILED, "password is wrong", () -> login(user, "a bad guess"));
        }

        assertRefused(ProblemCode.TOO_MANY_GUESSES, "5 wrong passwords", () -> login(user, PASSWORD));
        assertUnlocks(token);
        service.clock().advance(Duration.ofMinutes(16));
        beat();
        assertUnlocks(login(user, PASSWORD));
    }

    @Test
    @Tag("slow")
    void failed_logins_and_deposits_use_up_an_addresss_share_of_work_and_good_ones_do_not() {
        TestUser user = ledger.anchored(issuer.user("Rationed"));
        TestUser thief = new TestUser(
                issuer, user.identity(), PrivateKey.generate(Catalogue.ML_DSA_65), user.kem(), user.kemKey());
        var right = LoginByPasswordRequest.newBuilder()
                .setSerial(serial(user))
                .setPassword(PASSWORD)
                .build();
        var wrong = right.toBuilder().setPassword("a bad guess").build();
        // One costly step then uses up the share.
        try (TestService replica =
                service.replica().with("pqtrust.limit.address-work", "1ns").start()) {
            var logins = new TestLogins(replica);
            Consumer<TestUser> bySignature = who -> logins.answer(who, new TestLogins(service).challenge(who, ""));
            Map<String, Runnable> failures = Map.of(
                    "does not verify", () -> bySignature.accept(thief),
                    "is not the key",
                            () -> replica.call(
                                    KeyServiceGrpc.getDepositKeysMethod(),
                                    files(thief).build(),
                                    null),
                    "password is wrong", () -> replica.call(KeyServiceGrpc.getLoginByPasswordMethod(), wrong, null));

            failures.forEach((cause, failure) -> {
                ledger.deposit(replica, files(user).build());
                replica.call(KeyServiceGrpc.getLoginByPasswordMethod(), right, null);
                bySignature.accept(user);
                assertRefused(ProblemCode.CHALLENGE_FAILED, cause, failure::run);
                // More than the five guesses, of which a refusal costs none.
                for (int attempt = 0; attempt < 6; attempt++) {
                    assertRefused(ProblemCode.RATE_LIMITED, "PQTRUST_LIMIT_ADDRESS_WORK", failure::run);
                }
                assertUnlocks(login(user, PASSWORD));
                service.clock().advance(Duration.ofMinutes(1));
                beat();
            });
        }
    }

    @Test
    void a_new_password_a_withdrawal_and_a_revocation_each_end_the_tokens() {
        TestUser user = ledger.anchored(issuer.user("Leaver"));
        TestUser other = ledger.anchored(issuer.user("Stayer"));
        var withdrawal =
                WithdrawKeysRequest.newBuilder().setSerial(serial(user)).build();
        deposit(files(user));
        deposit(files(other));
        String first = login(user, PASSWORD);
        String others = login(other, PASSWORD);

        deposit(files(user).setPassword("another password"));
        assertRefused(ProblemCode.INVALID_TOKEN, "unknown", () -> decapsulate(first));

        String second = login(user, "another password");
        assertRefused(
                ProblemCode.FORBIDDEN,
                "another user's",
                () -> service.call(KeyServiceGrpc.getWithdrawKeysMethod(), withdrawal, others));
        service.call(KeyServiceGrpc.getWithdrawKeysMethod(), withdrawal, second);
        assertRefused(ProblemCode.INVALID_TOKEN, "unknown", () -> decapsulate(second));
        assertRefused(ProblemCode.UNKNOWN_KEY, "no keys are hosted", () -> login(user, "another password"));

        ledger.commit(issuer.revoke(other.identity()));
        assertRefused(ProblemCode.INVALID_TOKEN, "revoked", () -> decapsulate(others));
        assertRefused(ProblemCode.CERTIFICATE_REVOKED, "key compromise", () -> login(other, PASSWORD));
    }

    @Test
    void a_token_that_an_application_is_shown_has_no_keys_sealed_under_it() {
        TestUser user = ledger.anchored(issuer.user("Shopper"));
        deposit(files(user));
        var request = LoginByPasswordRequest.newBuilder()
                .setSerial(serial(user))
                .setPassword(PASSWORD)
                .setAudience("shop");

        String token = service.call(KeyServiceGrpc.getLoginByPasswordMethod(), request.build(), null)
                .getToken();

        assertThat(service.jdbc()
                        .sql("SELECT sealed IS NULL FROM deposit_tokens WHERE hash = ?")
                        .param(new BearerToken(token).hash())
                        .query(Boolean.class)
                        .single())
                .isTrue();
        assertRefused(ProblemCode.INVALID_TOKEN, "audience shop", () -> decapsulate(token));
    }

    private static DepositKeysRequest.Builder files(TestUser user) {
        return DepositKeysRequest.newBuilder()
                .setSerial(serial(user))
                .setIdentityKey(ByteString.copyFromUtf8(PrivateKeyFile.unencrypted(user.identityKey())))
                .setKemKey(ByteString.copyFromUtf8(PrivateKeyFile.unencrypted(user.kemKey())))
                .setPassword(PASSWORD);
    }

    private static Deposit deposit(DepositKeysRequest.Builder request) {
        return ledger.deposit(request.build());
    }

    private static String login(TestUser user, String password) {
        var request =
                LoginByPasswordRequest.newBuilder().setSerial(serial(user)).setPassword(password);
        return service.call(KeyServiceGrpc.getLoginByPasswordMethod(), request.build(), null)
                .getToken();
    }

    private static void decapsulate(String token) {
        service.call(
                KeyServiceGrpc.getDecapsulateMethod(),
                DecapsulateRequest.newBuilder()
                        .setId(EnvelopeId.random().toString())
                        .build(),
                token);
    }

    /** The envelope is looked for only once the keys are open. */
    private static void assertUnlocks(String token) {
        assertRefused(ProblemCode.UNKNOWN_ENVELOPE, "no envelope", () -> decapsulate(token));
    }

    private static String serial(TestUser user) {
        return user.identity().ref().serial().toString();
    }

    private static User get(TestUser user) {
        return service.call(
                UserServiceGrpc.getGetUserMethod(),
                GetUserRequest.newBuilder().setSerial(serial(user)).build());
    }

    private static FindUsersResponse find(String name) {
        return service.call(
                UserServiceGrpc.getFindUsersMethod(),
                FindUsersRequest.newBuilder().setSubject(name).build());
    }

    private static List<String> named(String name) {
        return find(name).getUsersList().stream().map(Candidate::getSerial).toList();
    }
}

package io.pqtrust.e2e;

import static io.pqtrust.devstack.fabric.FabricNetwork.ORG1;
import static io.pqtrust.devstack.fabric.FabricNetwork.ORG2;
import static io.pqtrust.e2e.Stack.serial;
import static io.pqtrust.e2e.Timeouts.await;
import static io.pqtrust.e2e.TwoMembers.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Service;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.fabric.FabricNetwork;
import io.pqtrust.devstack.postgres.Database;
import io.pqtrust.devstack.process.ChildSpec;
import io.pqtrust.devstack.process.ReadinessProbes;
import io.pqtrust.devstack.process.Supervisor;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.x509.PrivateKeyFile;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.hyperledger.fabric.client.Contract;
import org.hyperledger.fabric.client.EndorseException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What others bring to a running consortium: a CA, and a chaincode. */
abstract class NewcomerCases {
    private final TwoMembers members;
    private final Stack stack;

    @TempDir
    Path dir;

    NewcomerCases(TwoMembers members) {
        this.members = members;
        this.stack = members.stack();
    }

    @Test
    void a_second_ca_is_admitted_by_a_threshold_confined_to_its_names_and_expelled() throws IOException {
        int port = FreePorts.find();
        Rest ca = new Rest("http://127.0.0.1:" + port, Map.of());
        try (var supervisor = new Supervisor(stack.dir().resolve("org2-ca"), IO::println);
                PqTrust bankB = TwoMembers.org2Settings(stack)
                        .address(Service.CA, ca.base())
                        .build();
                PqTrust bankA = stack.clientSettings()
                        .trust(Path.of(stack.setting("PQTRUST_TRUST_LIST")))
                        .build()) {
            supervisor.start(
                    new ChildSpec("ca-service", stack.running().serviceCommand("ca-service"), org2Ca(port), dir));
            PrivateKey key = PrivateKey.generate(Catalogue.ML_DSA_65);
            Path governor = Files.writeString(dir.resolve("b.key"), PrivateKeyFile.unencrypted(key));
            Path publicKey = Files.write(dir.resolve("b.pub"), key.publicKey().encoded());
            Path change = dir.resolve("change.pem");
            Cli cli = stack.cli();
            cli.json(0, "trust", "change", "--add-governor", publicKey, "--threshold", 2);
            supervisor.await(
                    "Org2's CA",
                    Timeouts.LIMIT,
                    () -> ReadinessProbes.get(ca.base() + "/v1/issuers/root/certificate")
                            .isPresent());
            Path root = Files.writeString(
                    dir.resolve("root.pem"),
                    ca.get("/v1/issuers/root/certificate").body());

            cli.json(
                    0,
                    "trust",
                    "change",
                    "--add-root",
                    root,
                    "--organisation",
                    ORG2,
                    "--permitted-name",
                    "O=Bank B",
                    "-o",
                    change);
            assertThat(cli.json(1, "trust", "submit", change).required("error").stringValue())
                    .contains("lacks 1");
            cli.json(0, "trust", "sign", change, "--key", governor);
            cli.json(0, "trust", "submit", change);

            Serial grace = eventually(() -> bankB.enroll("grace", EnrollmentOptions.of("CN=Grace,O=Bank B")))
                    .wallet()
                    .identity()
                    .serial();
            Session alice = bankA.session(members.alice().wallet().name());
            SharedKey sent = eventually(() -> alice.send(grace));
            assertThat(eventually(() -> bankB.session("grace").receive(sent.id()))
                            .key())
                    .isEqualTo(sent.key());
            assertALargeFileOpensOnTwoDevices(bankB);
            assertThatThrownBy(() -> bankB.enroll("impostor", EnrollmentOptions.of("CN=Alice,O=Bank A")))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("O=Bank B");

            cli.json(
                    0,
                    "trust",
                    "change",
                    "--remove-root",
                    root,
                    "--remove-governor",
                    publicKey,
                    "--threshold",
                    1,
                    "--key",
                    governor,
                    "--key",
                    stack.setting("PQTRUST_GOVERNANCE_KEY"));
            await("the expulsion")
                    .untilAsserted(() ->
                            stack.admin(Service.KEX).get("/v1/users/" + grace).isProblem(422, "untrusted", "Bank B"));
        }
    }

    @Test
    void another_teams_chaincode_asks_who_a_user_is_and_who_was_sent_a_key() throws Exception {
        FabricNetwork network = members.fabric().network();
        for (String organisation : List.of(ORG1, ORG2)) {
            FabricNetwork.Site site = network.site(organisation, "approvals");
            stack.cli()
                    .json(
                            0,
                            "ledger",
                            "package",
                            "approvals",
                            "--address",
                            site.address(),
                            "--server-ca",
                            site.serverRoot(),
                            "--peer-certificate",
                            site.peerCertificate(),
                            "--peer-key",
                            site.peerKey(),
                            "-o",
                            site.packageFile());
        }
        network.host("approvals", Stack.CHECKOUT.resolve("examples/chaincode/target/approvals.jar"));
        Contract approvals =
                members.fabric().gateway(ORG2).getNetwork(FabricNetwork.CHANNEL).getContract("approvals");
        UnlockedWallet heidi = stack.enroll("heidi");
        byte[] signature = heidi.identityKey().sign("approve pqtrust budget".getBytes(UTF_8));

        await("the peers to find the chaincode")
                .ignoreException(EndorseException.class)
                .until(() -> approve(approvals, serial(heidi), signature));

        assertThat(new String(
                        approvals.evaluateTransaction(
                                "Approver", "budget", serial(heidi).toString()),
                        UTF_8))
                .contains(heidi.wallet().name());
        assertRefused("was not signed by the user", () -> approve(approvals, serial(members.alice()), signature));
        assertRefused("is not on the ledger", () -> approve(approvals, Serial.parse("abcdef"), signature));

        String phoneName = stack.name("phone");
        stack.client()
                .enroll(
                        phoneName,
                        EnrollmentOptions.ofCode(stack.client()
                                .devices(stack.session(heidi))
                                .invite()
                                .code()));
        UnlockedWallet phone = stack.client().wallets().unlock(phoneName);
        SharedKey toHeidi = stack.session(members.alice()).send(serial(heidi));
        SharedKey fromHeidi = stack.session(heidi).send(serial(members.alice()));
        members.fabric().awaitAgreement();
        byte[] again = phone.identityKey().sign("approve pqtrust budget".getBytes(UTF_8));

        assertRefused("has approved already", () -> approve(approvals, serial(phone), again));
        assertThat(deliver(approvals, members.alice(), toHeidi))
                .isEqualTo(ORG1 + "/" + toHeidi.peer().userId());
        assertThat(deliver(approvals, phone, fromHeidi))
                .isEqualTo(ORG1 + "/" + fromHeidi.peer().userId());
        assertRefused("another user sent", () -> deliver(approvals, phone, toHeidi));

        stack.client().certificates().revoke(serial(heidi), RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
        await("the revocation")
                .until(() -> !members.org2().ledger().verify(serial(heidi)).getValid());
        members.fabric().awaitAgreement();
        assertRefused("was revoked", () -> approve(approvals, serial(heidi), signature));
    }

    /** From Alice, of Org1's CA and services, to Grace, of Org2's. */
    private void assertALargeFileOpensOnTwoDevices(PqTrust bankB) throws IOException {
        String code = bankB.devices(bankB.session("grace")).invite().code();
        bankB.enroll("grace-phone", EnrollmentOptions.ofCode(code));
        Cli atBankA = stack.cli().with("PQTRUST_TRUST", stack.setting("PQTRUST_TRUST_LIST"));
        Cli atBankB = new Cli(stack.running().secondMemberEnvironment())
                .with("PQTRUST_HOME", stack.home().toString());
        String alice = members.alice().wallet().name();
        await("Org1 to hear of both devices")
                .until(() -> atBankA.json(0, "lookup", "CN=Grace,O=Bank B")
                                .path("devices")
                                .size()
                        == 2);
        LargeFile large = LargeFile.at(dir.resolve("large"));
        Path sealed = dir.resolve("large.p7m");
        Path opened = dir.resolve("opened");

        JsonNode sent = LargeFile.run(
                        atBankA,
                        "seal",
                        large.path(),
                        "--from",
                        alice,
                        "--to",
                        "CN=Grace,O=Bank B",
                        "-o",
                        sealed,
                        "--json")
                .json(0);

        EnvelopeId id = EnvelopeId.parse(sent.required("id").stringValue());
        for (String device : List.of("grace", "grace-phone")) {
            eventually(() -> bankB.session(device).exchange(id));
            JsonNode result = LargeFile.run(
                            atBankB,
                            "open",
                            sealed,
                            "--as",
                            device,
                            "--from",
                            "CN=" + alice + ",O=Bank A",
                            "-o",
                            opened,
                            "--json")
                    .json(0);
            assertThat(result.at("/from/serial").stringValue())
                    .isEqualTo(serial(members.alice()).toString());
            large.assertCopiedTo(opened);
            Files.delete(opened);
        }
        assertThat(sent.required("forwardSecret").booleanValue()).isTrue();
    }

    @Test
    void the_chaincode_guides_code_is_that_examples() throws IOException {
        String example = Files.readString(Stack.CHECKOUT.resolve(
                "examples/chaincode/src/main/java/io/pqtrust/examples/approvals/Approvals.java"));
        String guide = Files.readString(Stack.CHECKOUT.resolve("docs/guides/chaincode.md"));

        assertThat(Pattern.compile("(?s)```text\n(.*?)```")
                        .matcher(guide)
                        .results()
                        .toList())
                .isNotEmpty()
                .allSatisfy(block -> assertThat(example).containsIgnoringWhitespaces(block.group(1)));
    }

    private static String deliver(Contract approvals, UnlockedWallet user, SharedKey sent) throws Exception {
        return new String(
                approvals.submitTransaction(
                        "Deliver",
                        "budget".getBytes(UTF_8),
                        serial(user).toString().getBytes(UTF_8),
                        user.identityKey().sign(("deliver pqtrust budget " + sent.id()).getBytes(UTF_8)),
                        sent.id().toString().getBytes(UTF_8)),
                UTF_8);
    }

    private static boolean approve(Contract approvals, Serial user, byte[] signature) throws Exception {
        approvals.submitTransaction(
                "Approve", "budget".getBytes(UTF_8), user.toString().getBytes(UTF_8), signature);
        return true;
    }

    private static void assertRefused(String reason, ThrowingCallable call) {
        assertThat(catchThrowableOfType(EndorseException.class, call).getDetails())
                .anySatisfy(detail -> assertThat(detail.getMessage()).contains(reason));
    }

    /** A CA beside Org2's other services: on its topics, with its token, and with a database of its own. */
    private Map<String, String> org2Ca(int port) {
        Database database = stack.running().postgres().database("org2_ca_service");
        Map<String, String> settings = new HashMap<>(stack.running().serviceEnvironment("org2-kex-service"));
        settings.putAll(Map.of(
                "SERVER_PORT",
                String.valueOf(port),
                "SPRING_GRPC_SERVER_PORT",
                String.valueOf(port + 1),
                "SPRING_DATASOURCE_URL",
                database.jdbcUrl(),
                "SPRING_DATASOURCE_USERNAME",
                database.username(),
                "SPRING_DATASOURCE_PASSWORD",
                database.password(),
                "PQTRUST_CA_PUBLIC_URL",
                "http://127.0.0.1:" + port,
                "PQTRUST_CA_ROOT_SUBJECT",
                "O=Bank B,CN=Root CA",
                "PQTRUST_CA_ISSUER_SUBJECT",
                "O=Bank B,CN=Issuing CA",
                "PQTRUST_CA_HEARTBEAT_INTERVAL",
                "3s"));
        return settings;
    }
}

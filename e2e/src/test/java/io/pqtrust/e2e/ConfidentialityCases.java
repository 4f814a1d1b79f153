package io.pqtrust.e2e;

import static io.pqtrust.devstack.fabric.FabricNetwork.CHANNEL;
import static io.pqtrust.devstack.fabric.FabricNetwork.ORG1;
import static io.pqtrust.devstack.fabric.FabricNetwork.ORG2;
import static io.pqtrust.devstack.fabric.FabricNetwork.OUTSIDER;
import static io.pqtrust.e2e.Stack.serial;
import static io.pqtrust.e2e.TwoMembers.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.protobuf.CodedOutputStream;
import io.pqtrust.adapter.fabric.FabricConnection;
import io.pqtrust.adapter.fabric.FabricSettings;
import io.pqtrust.api.confidential.v1.Attestation;
import io.pqtrust.api.confidential.v1.ChangeVaultRequest;
import io.pqtrust.api.confidential.v1.ReadVaultRequest;
import io.pqtrust.api.confidential.v1.VaultMaterial;
import io.pqtrust.api.confidential.v1.VaultReading;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.chaincode.PqVault;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Proofs;
import io.pqtrust.client.Session;
import io.pqtrust.client.Vault;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.client.confidential.DetachedSignature;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.devstack.fabric.FabricNetwork;
import io.pqtrust.e2e.fabric.FabricMessages;
import io.pqtrust.pki.proof.Challenge;
import io.pqtrust.pki.vault.VaultId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.hyperledger.fabric.client.Gateway;
import org.hyperledger.fabric.client.GatewayException;
import org.hyperledger.fabric.client.Proposal;
import org.junit.jupiter.api.Test;

/** Who can see what of the confidential contracts' inputs, on real peers. */
abstract class ConfidentialityCases {
    private static final long NUMBER = 7_301_946_285_019_283_746L;

    private final TwoMembers members;
    private final FabricNetwork network;
    private final byte[] content = Randomness.bytes(400);
    private final byte[] message = Randomness.bytes(64);
    private final SecretScanner search = new SecretScanner();
    private final long firstBlock;
    private final VaultId id;
    private final VaultRecord rotated;
    private final byte[] firstCiphertext;
    private final Signed reading;

    ConfidentialityCases(TwoMembers members) throws Exception {
        this.members = members;
        network = members.fabric().network();
        members.fabric().awaitAgreement();
        firstBlock = members.fabric().ledger(ORG1).height();
        Session alice = members.aliceAtOrg1();
        VerifiedUser bob = alice.directory().find(serial(members.bob()));
        try (var between = new InterceptingProxy(members.stack())) {
            Vault vault = between.client.vault(alice);
            id = VaultId.parse(vault.put(content, List.of(bob)).getId());
            firstCiphertext = material(between, 0).getCiphertext().toByteArray();
            assertThat(privateData(ORG2)).as("before the rotation").contains(text(firstCiphertext));
            rotated = vault.rotate(id).record();
            between.alter(
                    "/v1/vault/readings",
                    VaultReading::newBuilder,
                    read -> search.add(
                            "ciphertext", read.getMaterial().getCiphertext().toByteArray()));
            vault.get(id);
            reading = between.seen.getLast().as(ReadVaultRequest.newBuilder()).getQuery();
            search.add("content", content)
                    .add("first ciphertext", firstCiphertext)
                    .add("token", material(between, 1).getToken().toByteArray());
        }
        PqTrust client = members.stack().client();
        byte[] signature = members.alice().identityKey().sign(message);
        Attestation attested = client.attestations()
                .verify(alice, DetachedSignature.overDocument(message, signature), serial(members.alice()));
        Challenge challenge = Challenge.random("a verifier");
        byte[] credential = client.proofs().grant(alice, bob, "balance", NUMBER, Duration.ofHours(1));
        Proofs atOrg2 = members.org2().proofs();
        assertThat(atOrg2.proveAtLeast(
                                members.bobAtOrg2(), challenge, atOrg2.open(members.bobAtOrg2(), credential), 1_000)
                        .isBy(bob))
                .isTrue();
        search.add("message", message)
                .add("digest", Sha256.of(message))
                .add("signature", signature)
                .add("attestation's id", attested.getId())
                .add("number", Long.toString(NUMBER))
                .add("nonce", challenge.nonce());
        members.fabric().awaitAgreement();
        network.startOutsider();
    }

    @Test
    void a_reader_at_the_other_organisation_opens_the_record() {
        assertThat(eventually(() -> members.org2().vault(members.bobAtOrg2()).get(id))
                        .content()
                        .toByteArray())
                .isEqualTo(content);
    }

    @Test
    void both_organisations_endorsed_and_no_block_holds_a_message_number_ciphertext_or_token() throws Exception {
        long height = members.fabric().ledger(ORG1).height();
        var blocks = new ByteArrayOutputStream();
        List<String> called = new ArrayList<>();
        try (var stream = members.fabric()
                .gateway(ORG2)
                .getNetwork(CHANNEL)
                .newBlockEventsRequest()
                .startBlock(firstBlock)
                .build()
                .getEvents()) {
            for (long number = firstBlock; number < height; number++) {
                var block = stream.next();
                block.writeTo(blocks);
                for (int index = 0; index < block.getData().getDataCount(); index++) {
                    assertThat(FabricMessages.endorsers(block, index)).containsExactlyInAnyOrder(ORG1, ORG2);
                    called.add(FabricMessages.chaincode(block, index));
                }
            }
        }

        assertThat(called).containsSubsequence("pqvault", "pqvault", "pqvault", "pqattest", "pqproof");
        assertThat(search.in(blocks.toByteArray()))
                .as("the nonce is public, and shows that the search works")
                .containsExactly("nonce");
        byte[] varint = new byte[CodedOutputStream.computeUInt64SizeNoTag(NUMBER)];
        CodedOutputStream.newInstance(varint).writeUInt64NoTag(NUMBER);
        assertThat(List.of(
                        varint, ByteBuffer.allocate(Long.BYTES).putLong(NUMBER).array()))
                .noneMatch(form -> text(blocks.toByteArray()).contains(text(form)));
    }

    @Test
    void the_outsiders_peer_holds_every_block_and_none_of_it_and_a_members_only_the_ciphertext() throws IOException {
        assertThat(onDisk(OUTSIDER)).containsExactly("nonce");
        assertThat(onDisk(ORG2))
                .contains("ciphertext")
                .doesNotContain("content", "message", "digest", "signature", "number");
    }

    @Test
    void a_members_peer_refuses_the_outsider_even_the_owners_signed_query() throws Exception {
        Map<String, String> settings = new HashMap<>(network.adapterEnvironment(ORG1));
        settings.putAll(Map.of(
                "PQTRUST_LEDGER_ORGANISATION",
                OUTSIDER,
                "PQTRUST_FABRIC_MSP_DIR",
                network.outsiderClient().toString()));
        assertThat(search.in(read(members.fabric().gateway(ORG1)).evaluate())).contains("ciphertext");

        try (var outsider = new FabricConnection(FabricSettings.read(settings::get))) {
            assertThat(catchThrowableOfType(GatewayException.class, read(outsider.gateway())::evaluate)
                            .getDetails())
                    .singleElement()
                    .satisfies(detail ->
                            assertThat(detail.getMessage()).contains("not a member of the private collection"));
        }
    }

    @Test
    void the_old_epoch_is_purged_where_the_channel_can_and_the_owner_is_told_where_not() {
        boolean purges = members.fabric().ledger(ORG1).purges();

        assertThat(purges).isEqualTo(network.canPurge());
        assertThat(rotated.getUnpurged()).isEqualTo(!purges);
        for (String organisation : List.of(ORG1, ORG2)) {
            assertThat(privateData(organisation).contains(text(firstCiphertext)))
                    .as(organisation)
                    .isEqualTo(!purges);
        }
    }

    /** All that a peer will give of the private data of the blocks since the first. */
    private String privateData(String organisation) {
        members.fabric().awaitAgreement();
        long height = members.fabric().ledger(organisation).height();
        var all = new StringBuilder();
        try (var stream = members.fabric()
                .gateway(organisation)
                .getNetwork(CHANNEL)
                .newBlockAndPrivateDataEventsRequest()
                .startBlock(firstBlock)
                .build()
                .getEvents()) {
            for (long number = firstBlock; number < height; number++) {
                stream.next().getPrivateDataMapMap().values().forEach(data -> all.append(text(data.toByteArray())));
            }
        }
        return all.toString();
    }

    private Set<String> onDisk(String organisation) throws IOException {
        Set<String> found = new TreeSet<>();
        try (Stream<Path> files = Files.walk(network.peerData(organisation))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                found.addAll(search.in(Files.readAllBytes(file)));
            }
        }
        return found;
    }

    private Proposal read(Gateway gateway) {
        return gateway.getNetwork(CHANNEL)
                .getContract(PqVault.NAME)
                .newProposal(PqVault.READ)
                .addArguments(reading.toByteArray())
                .setEndorsingOrganizations(ORG1)
                .build();
    }

    private static VaultMaterial material(InterceptingProxy between, int change) {
        return between.changes().get(change).as(ChangeVaultRequest.newBuilder()).getMaterial();
    }

    private static String text(byte[] bytes) {
        return new String(bytes, ISO_8859_1);
    }
}

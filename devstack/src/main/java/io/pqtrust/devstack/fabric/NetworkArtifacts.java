package io.pqtrust.devstack.fabric;

import io.pqtrust.devstack.DevStackException;
import io.pqtrust.devstack.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;

/** What a network generates once and keeps for good: identities, each channel's first block, chaincode packages. */
final class NetworkArtifacts {
    private static final String FIRST_PORT = "first-port";
    private static final String CAPABILITY = "capability";

    private NetworkArtifacts() {}

    /** Generates it in a draft folder and moves it into place, so an interrupted run leaves all of it or none. */
    static void ensure(NetworkLayout layout, FabricRelease release, FabricPrograms programs) {
        if (!Files.exists(layout.material())) {
            NetworkLayout draft = new NetworkLayout(layout.dir().resolve("draft"), layout.firstPort());
            PrivateFiles.delete(draft.dir());
            try {
                generate(draft, release, programs);
                Files.move(draft.material(), layout.material(), StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                throw new DevStackException("cannot create the Fabric network in " + layout.dir() + ": " + e, e);
            }
            PrivateFiles.delete(draft.dir());
        }
        check(layout, release);
    }

    /** Makes a channel's first block, unless it has one. */
    static void ensureChannel(NetworkLayout layout, String channel, FabricPrograms programs) {
        if (Files.exists(layout.genesisBlock(channel))) {
            return;
        }
        Path draft = layout.material().resolve("draft");
        programs.run(
                Map.of("FABRIC_CFG_PATH", layout.material().toString()),
                "configtxgen",
                "-profile=Consortium",
                "-channelID=" + channel,
                "-outputBlock=" + draft);
        try {
            Files.move(draft, layout.genesisBlock(channel), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new DevStackException("cannot create channel " + channel + ": " + e, e);
        }
    }

    static void check(NetworkLayout layout, FabricRelease release) {
        int firstPort = Integer.parseInt(PrivateFiles.read(layout.material().resolve(FIRST_PORT)));
        if (firstPort != layout.firstPort()) {
            int shift = firstPort - layout.firstPort();
            throw new DevStackException(("the Fabric network in %s was created on ports from %d, and its blocks record"
                            + " them, so it cannot move to %d; %s --port by %d, or use another directory")
                    .formatted(
                            layout.dir(),
                            firstPort,
                            layout.firstPort(),
                            shift > 0 ? "raise" : "lower",
                            Math.abs(shift)));
        }
        if (capability(layout).compareTo(release.capability()) > 0) {
            throw new DevStackException("the Fabric network in " + layout.dir() + " needs Fabric 2.5 or later, not "
                    + release + "; point FABRIC_BIN at the release that created it, or use another directory");
        }
    }

    static String capability(NetworkLayout layout) {
        return PrivateFiles.read(layout.material().resolve(CAPABILITY));
    }

    private static void generate(NetworkLayout layout, FabricRelease release, FabricPrograms programs)
            throws IOException {
        Path dir = PrivateFiles.directory(layout.material());
        Path organisations = dir.resolve("cryptogen.yaml");
        Templates.write("cryptogen.yaml", organisations, Map.of());
        programs.run(Map.of(), "cryptogen", "generate", "--config", organisations, "--output", dir);
        LowS.rewriteCertificatesUnder(dir);

        List<Organisation> members = layout.organisations();
        Templates.write(
                "configtx.yaml",
                dir.resolve("configtx.yaml"),
                Map.of(
                        "orderer", NetworkLayout.address(layout.ordererPort()),
                        "ordererPort", layout.ordererPort(),
                        "org1Port", members.getFirst().peerPort(),
                        "org2Port", members.getLast().peerPort(),
                        "capability", release.capability()));
        for (Organisation member : members) {
            for (String chaincode : NetworkLayout.CHAINCODES) {
                Files.write(
                        member.chaincodePackage(chaincode),
                        member.site(chaincode).packaged(chaincode).archive());
            }
        }
        PrivateFiles.write(dir.resolve(FIRST_PORT), layout.firstPort() + "\n");
        PrivateFiles.write(dir.resolve(CAPABILITY), release.capability() + "\n");
    }
}

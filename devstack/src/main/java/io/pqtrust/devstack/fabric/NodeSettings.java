package io.pqtrust.devstack.fabric;

import static java.util.Map.entry;

import io.pqtrust.devstack.DevStackException;
import io.pqtrust.devstack.PrivateFiles;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;

/** Each process's settings. They are written afresh at every start, so a network's folder may be moved. */
final class NodeSettings {
    private NodeSettings() {}

    static void writeAll(NetworkLayout layout) {
        writeOrderer(layout);
        layout.organisations().forEach(NodeSettings::writePeer);
        writePeer(layout.outsider());
        writePeer(layout.secondPeer());
        for (String step : List.of("detect", "build", "release")) {
            Path script = layout.builder().resolve("bin").resolve(step);
            Templates.write("builder/" + step, script, Map.of());
            if (!script.toFile().setExecutable(true)) {
                throw new DevStackException("cannot make " + script + " executable");
            }
        }
    }

    /** The environment of an orderer or a peer whose settings are in {@code home}. */
    static Map<String, String> node(Path home) {
        return Map.of(
                "FABRIC_CFG_PATH", home.toString(),
                // A line for each gRPC call would bury the rest.
                "FABRIC_LOGGING_SPEC", "info:comm.grpc.server,endorser,gateway,lifecycle=warn",
                "FABRIC_LOGGING_FORMAT", "%{time:2006-01-02 15:04:05.000} %{level:.4s} [%{module}] %{message}");
    }

    /** The environment in which {@code peer} acts as the organisation's administrator. */
    static Map<String, String> admin(Organisation organisation) {
        Map<String, String> environment = new HashMap<>(node(organisation.home()));
        environment.put("FABRIC_LOGGING_SPEC", "error");
        environment.put("CORE_PEER_MSPCONFIGPATH", organisation.admin().msp().toString());
        return environment;
    }

    static Map<String, String> guestChaincode(Organisation organisation, String chaincode) {
        Map<String, String> environment = chaincodeTls(organisation);
        environment.put("CHAINCODE_SERVER_ADDRESS", organisation.site(chaincode).address());
        environment.put("CHAINCODE_ID", organisation.packageId(chaincode));
        return environment;
    }

    static Map<String, String> chaincode(Organisation organisation) {
        Map<String, String> environment = chaincodeTls(organisation);
        for (String chaincode : NetworkLayout.CHAINCODES) {
            String prefix = chaincode.toUpperCase(Locale.ROOT);
            environment.put(prefix + "_SERVER_ADDRESS", NetworkLayout.address(organisation.chaincodePort(chaincode)));
            environment.put(prefix + "_ID", organisation.packageId(chaincode));
        }
        return environment;
    }

    static Path writeBridge(NetworkLayout layout) {
        Properties settings = new Properties();
        settings.setProperty("orderer.address", NetworkLayout.address(layout.ordererPort()));
        settings.setProperty("orderer.tls", layout.orderer().tls().toString());
        settings.setProperty(
                "organisations",
                layout.organisations().stream().map(Organisation::mspId).collect(Collectors.joining(",")));
        for (Organisation member : layout.organisations()) {
            settings.setProperty(member.mspId() + ".port", Integer.toString(member.bridgePort()));
            settings.setProperty(member.mspId() + ".address", NetworkLayout.address(member.peerPort()));
            settings.setProperty(member.mspId() + ".tls", member.peer().tls().toString());
            settings.setProperty(member.mspId() + ".msp", member.client().msp().toString());
            settings.setProperty(
                    member.mspId() + ".clientTls", member.client().tls().toString());
        }
        StringWriter text = new StringWriter();
        try {
            settings.store(text, null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Path file = layout.dir().resolve("gateway-bridge.properties");
        PrivateFiles.write(file, text.toString());
        return file;
    }

    private static Map<String, String> chaincodeTls(Organisation organisation) {
        NetworkLayout.Identity server = organisation.chaincodeServer();
        return new HashMap<>(Map.of(
                "CHAINCODE_TLS_CERT",
                server.tlsCertificate().toString(),
                "CHAINCODE_TLS_KEY",
                server.tlsKey().toString(),
                "CHAINCODE_CLIENT_CA_CERT",
                server.tlsRoot().toString()));
    }

    private static void writeOrderer(NetworkLayout layout) {
        NetworkLayout.Identity orderer = layout.orderer();
        Templates.write(
                "orderer.yaml",
                layout.ordererHome().resolve("orderer.yaml"),
                Map.of(
                        "port", layout.ordererPort(),
                        "admin", NetworkLayout.address(layout.ordererAdminPort()),
                        "operations", NetworkLayout.address(layout.ordererOperationsPort()),
                        "msp", orderer.msp(),
                        "certificate", orderer.tlsCertificate(),
                        "key", orderer.tlsKey(),
                        "root", orderer.tlsRoot()));
    }

    private static void writePeer(Organisation organisation) {
        NetworkLayout.Identity peer = organisation.peer();
        Templates.write(
                "core.yaml",
                organisation.home().resolve("core.yaml"),
                Map.ofEntries(
                        entry("name", organisation.peerName()),
                        entry("mspId", organisation.mspId()),
                        entry("address", NetworkLayout.address(organisation.peerPort())),
                        entry("chaincodeListener", NetworkLayout.address(organisation.chaincodeListenerPort())),
                        entry("operations", NetworkLayout.address(organisation.operationsPort())),
                        entry("data", organisation.home().resolve("data")),
                        entry("snapshots", organisation.home().resolve("data/snapshots")),
                        entry("builder", organisation.layout().builder()),
                        entry("msp", peer.msp()),
                        entry("certificate", peer.tlsCertificate()),
                        entry("key", peer.tlsKey()),
                        entry("root", peer.tlsRoot())));
    }
}

package io.pqtrust.devstack.fabric;

import java.nio.file.Path;
import java.util.List;

/** Where each part of a network keeps its files, and the port it listens on. */
record NetworkLayout(Path dir, int firstPort) {
    static final String PQCA = "pqca";
    static final String PQUSER = "pquser";
    static final String PQVAULT = "pqvault";
    static final List<String> CHAINCODES = List.of(PQCA, PQUSER, "pqattest", PQVAULT, "pqproof");

    static String address(int port) {
        return "127.0.0.1:" + port;
    }

    /** What is generated once: identities, the first block and the chaincode packages. */
    Path material() {
        return dir.resolve("material");
    }

    Path genesisBlock(String channel) {
        return material().resolve(channel + ".block");
    }

    Path builder() {
        return dir.resolve("builder");
    }

    Path ordererHome() {
        return dir.resolve("orderer");
    }

    Identity orderer() {
        return new Identity(material().resolve("ordererOrganizations/orderer/orderers/node.orderer"));
    }

    int ordererPort() {
        return firstPort;
    }

    int ordererAdminPort() {
        return firstPort + 1;
    }

    int ordererOperationsPort() {
        return firstPort + 2;
    }

    List<Organisation> organisations() {
        return List.of(new Organisation(this, 1), new Organisation(this, 2));
    }

    /** On the channels, but outside the endorsement policy and every collection. */
    Organisation outsider() {
        return new Organisation(this, 3);
    }

    /** Org1's other peer, which runs only in tests. */
    Organisation secondPeer() {
        return new Organisation(this, 1, true);
    }

    /** A node's or a user's folder, as cryptogen writes it. */
    record Identity(Path dir) {
        Path msp() {
            return dir.resolve("msp");
        }

        Path tls() {
            return dir.resolve("tls");
        }

        Path tlsRoot() {
            return tls().resolve("ca.crt");
        }

        Path tlsCertificate() {
            return tls().resolve("server.crt");
        }

        Path tlsKey() {
            return tls().resolve("server.key");
        }

        /** A user has this and {@link #tlsClientKey} where a node has a server's. */
        Path tlsClientCertificate() {
            return tls().resolve("client.crt");
        }

        Path tlsClientKey() {
            return tls().resolve("client.key");
        }
    }
}

package io.pqtrust.devstack.fabric;

import io.pqtrust.devstack.DevStackException;
import io.pqtrust.devstack.fabric.NetworkLayout.Identity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** One member's part of the {@link NetworkLayout}: a peer, its chaincode, and ten ports. With {@code second}, its other peer. */
record Organisation(NetworkLayout layout, int number, boolean second) {
    Organisation(NetworkLayout layout, int number) {
        this(layout, number, false);
    }

    String name() {
        return "org" + number;
    }

    String mspId() {
        return "Org" + number + "MSP";
    }

    String peerName() {
        return second ? name() + "-second" : name();
    }

    Path home() {
        return layout.dir().resolve(peerName());
    }

    Identity peer() {
        return member((second ? "peers/second." : "peers/node.") + name());
    }

    Identity admin() {
        return member("users/Admin@" + name());
    }

    Identity client() {
        return member("users/User1@" + name());
    }

    Identity chaincodeServer() {
        return chaincodeTls("node");
    }

    /** What the peer shows to its chaincode. */
    Identity chaincodeCaller() {
        return chaincodeTls("peer");
    }

    Path chaincodePackage(String chaincode) {
        return layout.material().resolve(name() + "-" + chaincode + ".tar.gz");
    }

    String packageId(String chaincode) {
        try {
            return ChaincodePackage.id(chaincode, Files.readAllBytes(chaincodePackage(chaincode)));
        } catch (IOException e) {
            throw new DevStackException("cannot read " + chaincodePackage(chaincode) + ": " + e, e);
        }
    }

    FabricNetwork.Site site(String chaincode) {
        Identity caller = chaincodeCaller();
        return new FabricNetwork.Site(
                NetworkLayout.address(chaincodePort(chaincode)),
                caller.tlsRoot(),
                caller.tlsCertificate(),
                caller.tlsKey(),
                chaincodePackage(chaincode));
    }

    /** The outsider and the second peer run no chaincode, and use the spare ports of the orderer's range. */
    int peerPort() {
        if (second) {
            return layout.firstPort() + 7;
        }
        return layout.firstPort() + (equals(layout.outsider()) ? 3 : 10 * number);
    }

    /** Unused by chaincode that runs as a service, but the peer always opens it. */
    int chaincodeListenerPort() {
        return peerPort() + 1;
    }

    int operationsPort() {
        return peerPort() + 2;
    }

    int bridgePort() {
        return peerPort() + 3;
    }

    /** The contracts have one each, and a guest the next. */
    int chaincodePort(String chaincode) {
        return peerPort()
                + 4
                + (NetworkLayout.CHAINCODES.contains(chaincode)
                        ? NetworkLayout.CHAINCODES.indexOf(chaincode)
                        : NetworkLayout.CHAINCODES.size());
    }

    private Identity member(String path) {
        return new Identity(layout.material().resolve("peerOrganizations/" + name() + "/" + path));
    }

    private Identity chaincodeTls(String host) {
        String domain = name() + "-chaincode";
        return new Identity(
                layout.material().resolve("ordererOrganizations/" + domain + "/orderers/" + host + "." + domain));
    }
}

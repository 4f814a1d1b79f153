package io.pqtrust.devstack.fabric;

import io.pqtrust.devstack.DevStackException;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The release of Fabric at hand, and what follows from it. */
record FabricRelease(int major, int minor) {
    private static final Pattern VERSION =
            Pattern.compile("^\\s*Version: v?(\\d{1,3})\\.(\\d{1,3})", Pattern.MULTILINE);

    FabricRelease {
        if (major < 2 || (major == 2 && minor < 3)) {
            throw new DevStackException("Fabric " + major + "." + minor + " is too old; use 2.5 or 3.x");
        }
    }

    static FabricRelease of(FabricPrograms programs, Map<String, String> peerEnvironment) {
        return parse(
                programs.run(peerEnvironment, "peer", "version"),
                () -> programs.run(peerEnvironment, "peer", "node", "--help"));
    }

    static FabricRelease parse(String version, Supplier<String> nodeHelp) {
        Matcher stated = VERSION.matcher(version);
        if (stated.find()) {
            return new FabricRelease(Integer.parseInt(stated.group(1)), Integer.parseInt(stated.group(2)));
        }
        // A peer from `go install` calls itself "latest". `peer node unjoin` came with the Gateway, in 2.4.
        return new FabricRelease(2, nodeHelp.get().contains("unjoin") ? 4 : 3);
    }

    boolean hasGateway() {
        return major > 2 || minor >= 4;
    }

    /** The channel's application capability. V2_5 lets chaincode purge private data. */
    String capability() {
        return major > 2 || minor >= 5 ? "V2_5" : "V2_0";
    }

    @Override
    public String toString() {
        return major + "." + minor;
    }
}

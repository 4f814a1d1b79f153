package io.pqtrust.chaincode.fabric;

import io.pqtrust.chaincode.Contract;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What to serve and where, from the environment. docs/reference/settings.md lists the variables.
 *
 * @param tls absent only if the operator has turned it off
 */
record ServerSettings(List<Endpoint> endpoints, Optional<Tls> tls) {
    /** @param id the package id under which the peer installed this contract */
    record Endpoint(Contract contract, String id, InetSocketAddress address) {}

    /** @param peerRoot the authority whose certificate a peer must present */
    record Tls(Path certificate, Path key, Path peerRoot) {}

    /** @throws IllegalArgumentException naming the variable that is missing or wrong */
    static ServerSettings read(Map<String, String> environment, List<Contract> contracts) {
        List<Endpoint> endpoints = new ArrayList<>();
        if (environment.containsKey("CHAINCODE_SERVER_ADDRESS")) {
            String id = id(environment);
            endpoints.add(new Endpoint(
                    contract(environment, id, contracts), id, address(environment, "CHAINCODE_SERVER_ADDRESS")));
        }
        for (Contract contract : contracts) {
            String prefix = contract.name().toUpperCase(Locale.ROOT);
            // One manifest can then serve whichever confidential contracts a channel has.
            boolean unwanted = value(environment, prefix + "_ID").isEmpty()
                    && Contract.confidential().stream()
                            .anyMatch(optional -> optional.name().equals(contract.name()));
            if (environment.containsKey(prefix + "_SERVER_ADDRESS") && !unwanted) {
                String id = value(environment, prefix + "_ID").orElseThrow(() -> missingId(prefix + "_ID"));
                endpoints.add(new Endpoint(contract, id, address(environment, prefix + "_SERVER_ADDRESS")));
            }
        }
        if (endpoints.isEmpty()) {
            throw new IllegalArgumentException(
                    "nothing to serve; set CHAINCODE_SERVER_ADDRESS to HOST:PORT and CHAINCODE_ID to the package id");
        }
        return new ServerSettings(List.copyOf(endpoints), tls(environment));
    }

    static String id(Map<String, String> environment) {
        return value(environment, "CHAINCODE_ID")
                .or(() -> value(environment, "CORE_CHAINCODE_ID_NAME"))
                .orElseThrow(() -> missingId("CHAINCODE_ID"));
    }

    private static Contract contract(Map<String, String> environment, String id, List<Contract> contracts) {
        Optional<String> named = value(environment, "PQTRUST_CONTRACT");
        return contracts.stream()
                .filter(contract -> named.map(contract.name()::equals).orElseGet(() -> id.startsWith(contract.name())))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "cannot tell which contract " + id + " is; set PQTRUST_CONTRACT to "
                                + contracts.stream().map(Contract::name).collect(Collectors.joining(" or "))));
    }

    static InetSocketAddress address(Map<String, String> environment, String variable) {
        String text = value(environment, variable).orElse("");
        String complaint = variable + " must be HOST:PORT on this machine, not '" + text + "'";
        try {
            URI uri = new URI("grpc://" + text);
            InetSocketAddress address = new InetSocketAddress(uri.getHost(), uri.getPort());
            if (address.isUnresolved()) {
                throw new IllegalArgumentException("unknown host");
            }
            return address;
        } catch (URISyntaxException | IllegalArgumentException e) {
            throw new IllegalArgumentException(complaint, e);
        }
    }

    static Optional<Tls> tls(Map<String, String> environment) {
        if (Boolean.parseBoolean(environment.get("CHAINCODE_TLS_DISABLED"))) {
            return Optional.empty();
        }
        return Optional.of(new Tls(
                pem(environment, "CHAINCODE_TLS_CERT"),
                pem(environment, "CHAINCODE_TLS_KEY"),
                pem(environment, "CHAINCODE_CLIENT_CA_CERT")));
    }

    private static Path pem(Map<String, String> environment, String variable) {
        // The value is not quoted back: someone may have put the key itself there.
        return value(environment, variable)
                .map(Path::of)
                .filter(Files::isReadable)
                .orElseThrow(() -> new IllegalArgumentException(variable
                        + " must name a readable PEM file, since the peer connects by mutual TLS"
                        + " (CHAINCODE_TLS_DISABLED=true turns that off, which is insecure)"));
    }

    private static IllegalArgumentException missingId(String variable) {
        return new IllegalArgumentException(
                variable + " is not set; use the package id that `peer lifecycle chaincode install` printed");
    }

    private static Optional<String> value(Map<String, String> environment, String variable) {
        return Optional.ofNullable(environment.get(variable)).map(String::strip).filter(text -> !text.isEmpty());
    }
}

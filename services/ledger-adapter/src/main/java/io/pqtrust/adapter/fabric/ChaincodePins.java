package io.pqtrust.adapter.fabric;

import io.pqtrust.adapter.ledger.CheckResult;
import io.pqtrust.chaincode.Contract;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The definition that each chaincode must have. One that is not named must be version 1, sequence 1. */
public record ChaincodePins(Map<String, Definition> byName) {
    /** What a channel's members last committed under a chaincode's name. */
    public record Definition(String version, long sequence) {
        @Override
        public String toString() {
            return "version " + version + ", sequence " + sequence;
        }
    }

    private static final Definition FIRST = new Definition("1", 1);
    private static final Pattern PIN = Pattern.compile("((?:[a-z][a-z0-9.-]*/)?(\\w+)):([\\w.+-]+):([1-9]\\d{0,17})");

    /** @throws IllegalArgumentException unless each is {@code [CHANNEL/]NAME:VERSION:SEQUENCE} */
    static ChaincodePins parse(List<String> pins) {
        List<String> contracts = Contract.all().stream().map(Contract::name).toList();
        Map<String, Definition> byName = new HashMap<>();
        for (String text : pins) {
            Matcher pin = PIN.matcher(text);
            if (!pin.matches() || !contracts.contains(pin.group(2))) {
                throw new IllegalArgumentException(FabricSettings.PINS
                        + " must list [CHANNEL/]NAME:VERSION:SEQUENCE for " + contracts + ", not '" + text + "'");
            }
            if (byName.put(pin.group(1), new Definition(pin.group(3), Long.parseLong(pin.group(4)))) != null) {
                throw new IllegalArgumentException(FabricSettings.PINS + " names " + pin.group(1) + " twice");
            }
        }
        return new ChaincodePins(Map.copyOf(byName));
    }

    CheckResult compare(String channel, String contract, Optional<Definition> committed) {
        Definition pinned = byName.getOrDefault(channel + "/" + contract, byName.getOrDefault(contract, FIRST));
        if (committed.isEmpty()) {
            return new CheckResult(
                    contract,
                    false,
                    contract + " is not defined on " + channel + "; approve and commit it under that name");
        }
        Definition found = committed.get();
        if (found.equals(pinned)) {
            return new CheckResult(contract, true, found + ", as pinned");
        }
        return new CheckResult(
                contract,
                false,
                "%s on %s is %s, and %s is pinned, so nothing is written there; if your organisation agreed to the change, put %s/%s:%s:%d in %s"
                        .formatted(
                                contract,
                                channel,
                                found,
                                pinned,
                                channel,
                                contract,
                                found.version(),
                                found.sequence(),
                                FabricSettings.PINS));
    }
}

package io.pqtrust.adapter.ledger;

import io.pqtrust.kit.StartupException;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Which ledger the adapter uses.
 *
 * @param kind {@code local} or {@code fabric}. It must be set if {@code PQTRUST_FABRIC_PEER} is
 * @param organisation this member's MSP id, as the trust list spells it. Required
 * @param moveFromLocal whether a database that holds a local ledger may copy it to Fabric, and follow Fabric from then
 *     on
 * @param moveDropsAttestations whether that move may leave attestations and proofs behind
 */
@ConfigurationProperties("pqtrust.ledger")
public record LedgerSettings(
        @DefaultValue("local") Kind kind,
        @DefaultValue("") String organisation,
        @DefaultValue("false") boolean moveFromLocal,
        @DefaultValue("false") boolean moveDropsAttestations) {
    /** The two ledgers. */
    public enum Kind {
        LOCAL,
        FABRIC
    }

    public LedgerSettings {
        if (organisation.isBlank()) {
            throw new StartupException(
                    "No organisation is set.",
                    "Set PQTRUST_LEDGER_ORGANISATION to this member's MSP id, as the trust list spells it.");
        }
    }
}

package io.pqtrust.kex.prekey;

import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.chain.ExchangeRules;
import org.springframework.stereotype.Component;

/** The rules for envelopes, prekeys and confirmations, over everything that this service knows now. */
@Component
public final class CurrentRules {
    private final Directory directory;
    private final PrekeyStore prekeys;

    CurrentRules(Directory directory, PrekeyStore prekeys) {
        this.directory = directory;
        this.prekeys = prekeys;
    }

    public ExchangeRules get(CallContext call) {
        return new ExchangeRules(directory.current(call), prekeys);
    }
}

package io.pqtrust.ca.issuer;

import io.pqtrust.kit.StartupException;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.trust.Consortium;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** The consortium that this CA signs for. It is a setting, since the CA must sign before any trust list can name it. */
@Component
public final class ConsortiumId {
    private final String id;

    /** @param id the consortium's id, as the trust list has it. Required */
    ConsortiumId(@Value("${pqtrust.consortium:}") String id, TrustLists trustLists) {
        this.id = id;
        Problems.refusal(() -> Consortium.requireValidId(id)).ifPresent(problem -> {
            throw new StartupException(
                    "The consortium is not set, or not valid: " + problem.detail() + ".",
                    "Set PQTRUST_CONSORTIUM to the id in the consortium's trust list.");
        });
        trustLists
                .newest(CallContext.internal())
                .filter(list -> !list.id().equals(id))
                .ifPresent(list -> {
                    throw new StartupException(
                            "The consortium is set to " + id + ", but the trust list is for " + list.id() + ".",
                            "Set PQTRUST_CONSORTIUM to " + list.id() + ".");
                });
    }

    public String value() {
        return id;
    }
}

package io.pqtrust.client;

import io.pqtrust.api.kex.v1.Candidate;
import java.util.List;

/** A name fits more than one user, or does not say whose user it means. The SDK never chooses among them. */
public final class AmbiguousNameException extends RefusedException {
    private static final long serialVersionUID = 1L;

    private final Candidate[] candidates;

    AmbiguousNameException(RefusedException refusal, List<Candidate> candidates) {
        super(refusal.code(), String.valueOf(refusal.getMessage()), refusal.getCause());
        this.candidates = candidates.toArray(Candidate[]::new);
    }

    /**
     * Up to 20 current users, and then up to 20 who have left. They are unverified until one is looked up by its
     * serial.
     */
    public List<Candidate> candidates() {
        return List.of(candidates);
    }
}

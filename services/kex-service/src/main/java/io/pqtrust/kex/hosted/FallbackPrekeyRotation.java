package io.pqtrust.kex.hosted;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kex.prekey.HostedPrekeyClient;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.record.CertificateRef;
import java.time.Duration;
import java.util.Optional;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Rotates a hosted user's fallback prekey. That needs the user's keys, so it happens only during the user's own calls.
 */
@Component
final class FallbackPrekeyRotation {
    /** A login does not depend on the ledger, so it waits only briefly for a deposit's first fallback prekey. */
    private static final Duration AT_LOGIN = Duration.ofSeconds(5);

    private final Directory directory;
    private final HostedPrekeyClient prekeys;
    private final CommitWaiter commits;
    private final TransactionTemplate transactions;

    FallbackPrekeyRotation(
            Directory directory, HostedPrekeyClient prekeys, CommitWaiter commits, TransactionTemplate transactions) {
        this.directory = directory;
        this.prekeys = prekeys;
        this.commits = commits;
        this.transactions = transactions;
    }

    /** Returns once senders are offered a prekey that this service holds, and no other. */
    void afterDeposit(Chain kem, UserKeys keys, CallContext call) {
        HostedPrekeyClient.Holder holder = holder(kem, keys).orElseThrow();
        requireNonNull(transactions.execute(transaction -> prekeys.takeOver(holder, call)))
                .ifPresent(batch -> {
                    Anchor anchor = commits.await(batch, "the keys are deposited, but their fallback prekey", call);
                    if (anchor.getState() == AnchorState.ANCHOR_STATE_REJECTED) {
                        throw new ProblemException(
                                ProblemCode.NO_PREKEY,
                                "the keys are deposited, but the ledger rejected their fallback prekey: "
                                        + anchor.getReason());
                    }
                });
    }

    void afterLogin(Chain identity, UserKeys keys, CallContext call) {
        directory
                .currentKem(identity, call)
                .flatMap(kem -> maintain(kem, keys, call))
                .ifPresent(batch -> commits.awaitAtMost(batch, AT_LOGIN, call));
    }

    /** The wallet that renewed has published prekeys for the new certificate, which this service could not use. */
    void afterRenewal(Chain identity, UserKeys keys, CallContext call) {
        directory
                .currentKem(identity, call)
                .flatMap(kem -> holder(kem, keys))
                .flatMap(holder -> requireNonNull(transactions.execute(transaction -> prekeys.takeOver(holder, call))))
                .ifPresent(batch -> commits.awaitAtMost(batch, AT_LOGIN, call));
    }

    /** The certificate may be an earlier one. If it is revoked or has expired, its prekey needs no replacement. */
    void afterOpening(CertificateRef kem, UserKeys keys, CallContext call) {
        Problems.refusal(() -> maintain(directory.validate(kem, call), keys, call));
    }

    private Optional<ByteString> maintain(Chain kem, UserKeys keys, CallContext call) {
        return holder(kem, keys)
                .flatMap(holder -> requireNonNull(transactions.execute(transaction -> prekeys.maintain(holder, call))));
    }

    private static Optional<HostedPrekeyClient.Holder> holder(Chain kem, UserKeys keys) {
        return keys.kemFor(kem.certificate())
                .filter(key -> keys.holdsKeysOf(kem))
                .map(key -> new HostedPrekeyClient.Holder(kem, key, keys.identity()));
    }
}

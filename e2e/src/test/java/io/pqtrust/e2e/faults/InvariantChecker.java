package io.pqtrust.e2e.faults;

import io.pqtrust.e2e.faults.ClientHistory.Sighting;
import io.pqtrust.e2e.faults.ClientHistory.View;
import io.pqtrust.e2e.faults.StoredState.Stored;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Holds what the clients were told against what is stored. */
final class InvariantChecker {
    private final ClientHistory told;
    private final StoredState held;
    private final Map<String, Long> anchorings;
    private final List<String> breaches = new ArrayList<>();

    private InvariantChecker(ClientHistory told, StoredState held) {
        this.told = told;
        this.held = held;
        anchorings = held.ledger().stream().collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
    }

    /** Each promise that was broken. */
    static List<String> breaches(ClientHistory told, StoredState held) {
        var checker = new InvariantChecker(told, held);
        checker.breaches.addAll(told.surprises());
        told.certificates().forEach(checker::certificate);
        told.revocations().keySet().forEach(checker::revocation);
        told.envelopes().keySet().forEach(checker::envelope);
        checker.nothingUnknown();
        checker.oneCertificateForEachRequest();
        checker.revokedForGood();
        return checker.breaches;
    }

    private void certificate(String serial, String sha256) {
        Stored stored = held.certificates().get(serial);
        String what = "certificate " + serial;
        if (require(stored != null && stored.sha256().equals(sha256), what + " is not in the CA's database")) {
            anchoredOnce(what, stored.record());
            require(
                    stored.digest() || held.kexCertificates().contains(serial),
                    what + " is not in kex-service's directory");
        }
    }

    private void revocation(String serial) {
        String what = "the revocation of " + serial;
        if (require(held.revocations().containsKey(serial), what + " is not in the CA's database")) {
            anchoredOnce(what, held.revocations().get(serial));
            require(held.kexRevoked().contains(serial), what + " is not in kex-service's directory");
        }
    }

    private void envelope(String id) {
        if (require(held.envelopes().containsKey(id), "envelope " + id + " is in no inbox")) {
            anchoredOnce("envelope " + id, held.envelopes().get(id));
        }
    }

    private void anchoredOnce(String what, String record) {
        long times = anchorings.getOrDefault(record, 0L);
        require(times == 1, what + " is on the ledger " + times + " times");
    }

    private void nothingUnknown() {
        held.ledgerFromCa()
                .forEach(record ->
                        require(held.caRecords().contains(record), "record " + record + " is unknown to the CA"));
    }

    private void oneCertificateForEachRequest() {
        Set<String> requests = new HashSet<>();
        held.certificates()
                .values()
                .forEach(stored -> require(
                        requests.add(stored.request()), "a second certificate was made for " + stored.request()));
    }

    /** The CA knows of a revocation as it acknowledges it, kex-service within its bound, and no view goes back. */
    private void revokedForGood() {
        Set<List<Object>> seenRevoked = new HashSet<>();
        for (Sighting seen : told.sightings()) {
            List<Object> key = List.of(seen.view(), seen.serial());
            if (!seen.valid()) {
                seenRevoked.add(key);
                continue;
            }
            require(!seenRevoked.contains(key), seen.view() + " called " + seen.serial() + " valid again");
            Instant revoked = told.revocations().get(seen.serial());
            if (revoked != null && seen.view() != View.LEDGER) {
                Instant known = seen.view() == View.CA ? revoked : revoked.plus(FaultStack.MAX_STATUS_AGE);
                require(
                        !seen.asked().isAfter(known),
                        seen.view() + " vouched for " + seen.serial() + " after its revocation");
            }
        }
    }

    private boolean require(boolean kept, String breach) {
        if (!kept) {
            breaches.add(breach);
        }
        return kept;
    }
}

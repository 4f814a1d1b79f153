package io.pqtrust.e2e.faults;

import io.pqtrust.api.ledger.v1.BlockSummary;
import io.pqtrust.api.ledger.v1.ListBlocksRequest;
import io.pqtrust.api.ledger.v1.ListBlocksResponse;
import io.pqtrust.api.ledger.v1.RecordSummary;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Service;
import io.pqtrust.pki.record.Records;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the databases and the ledger hold. Records are named by their ids, in hex.
 *
 * @param certificates the CA's, by serial
 * @param revocations the CA's, by serial, each with its record
 * @param caRecords every record that the CA's tables account for
 * @param kexRevoked the serials that kex-service has anchored revocations of
 * @param envelopes those in an inbox, by id, each with its record
 * @param ledger every record in the blocks, as often as it is there
 * @param ledgerFromCa those of them that are certificates, statuses or digest batches
 */
record StoredState(
        Map<String, Stored> certificates,
        Map<String, String> revocations,
        Set<String> caRecords,
        Set<String> kexCertificates,
        Set<String> kexRevoked,
        Map<String, String> envelopes,
        List<String> ledger,
        Set<String> ledgerFromCa) {
    /** A certificate. Its request is its names, and whether it is a KEM certificate. */
    record Stored(String sha256, String record, boolean digest, String request) {}

    /** The ledger is read first, so that all which is on it is older than the reading of the databases. */
    static StoredState of(FaultStack testbed) {
        var found = new StoredState(
                new HashMap<>(),
                new HashMap<>(),
                new HashSet<>(),
                new HashSet<>(),
                new HashSet<>(),
                new HashMap<>(),
                new ArrayList<>(),
                new HashSet<>());
        try (PqTrust client = testbed.inspector()) {
            var request = ListBlocksRequest.newBuilder().setLimit(500);
            do {
                ListBlocksResponse page = client.ledger().blocks(request.build());
                page.getBlocksList().forEach(found::add);
                request.setCursor(page.getNextCursor());
            } while (!request.getCursor().isEmpty());
        }
        pairs(
                        testbed,
                        Service.CA,
                        "serial",
                        "concat_ws(' ', encode(sha256(der), 'hex'), coalesce(encode(record_id, 'hex'), 'none'), digest::text, "
                                + "(identity_ref IS NULL)::text || translate(names, E'\\n', '/')) FROM certificates")
                .forEach((serial, columns) -> {
                    String[] column = columns.split(" ", 4);
                    found.certificates.put(
                            serial, new Stored(column[0], column[1], column[2].equals("true"), column[3]));
                });
        found.revocations.putAll(
                pairs(testbed, Service.CA, "serial", "encode(record_id, 'hex') FROM statuses WHERE state = 'revoked'"));
        found.caRecords.addAll(testbed.sql(Service.CA, """
                SELECT encode(record_id, 'hex') FROM (SELECT record_id FROM certificates WHERE NOT digest
                    UNION SELECT record_id FROM statuses UNION SELECT record_id FROM digest_batches) records"""));
        found.kexCertificates.addAll(testbed.sql(Service.KEX, "SELECT serial FROM certificates"));
        found.kexRevoked.addAll(testbed.sql(
                Service.KEX,
                "SELECT split_part(certificate, '/', 1) FROM statuses WHERE state = 'revoked' AND anchored"));
        found.envelopes.putAll(pairs(
                testbed,
                Service.KEX,
                "id",
                "encode(record_id, 'hex') FROM envelopes JOIN inboxes ON envelope = id WHERE anchored"));
        return found;
    }

    StoredState copy() {
        return new StoredState(
                new HashMap<>(certificates),
                new HashMap<>(revocations),
                new HashSet<>(caRecords),
                new HashSet<>(kexCertificates),
                new HashSet<>(kexRevoked),
                new HashMap<>(envelopes),
                new ArrayList<>(ledger),
                new HashSet<>(ledgerFromCa));
    }

    private void add(BlockSummary block) {
        for (RecordSummary record : block.getRecordsList()) {
            ledger.add(Records.hex(record.getRecordId()));
            ledgerFromCa.add(ledger.getLast());
        }
        block.getOthersList().forEach(record -> ledger.add(Records.hex(record.getRecordId())));
    }

    private static Map<String, String> pairs(FaultStack testbed, Service service, String key, String rest) {
        Map<String, String> pairs = new HashMap<>();
        for (String row : testbed.sql(service, "SELECT " + key + " || ' ' || " + rest)) {
            pairs.put(row.substring(0, row.indexOf(' ')), row.substring(row.indexOf(' ') + 1));
        }
        return pairs;
    }
}

package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.contract.v1.CertificateHolder;
import io.pqtrust.api.contract.v1.Lineage;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Device;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** The contract that holds the trust list, certificates and their status. Its queries take a serial, as text. */
public final class PqCa implements Contract {
    public static final String NAME = "pqca";

    /** Takes a sequence number, and gives that {@code SignedTrustList}. */
    public static final String QUERY_TRUST_LIST = "QueryTrustList";

    /** Gives a {@code RegisteredCertificate}. */
    public static final String QUERY_CERTIFICATE = "QueryCertificate";

    /** Takes a user's identity or KEM certificate, and gives its {@code CertificateHolder}. */
    public static final String QUERY_HOLDER = "QueryHolder";

    /** Gives a {@code Lineage}. */
    public static final String QUERY_LINEAGE = "QueryLineage";

    /** Takes any number of full names, and gives one {@code Lineage} for all those that are on the ledger. */
    public static final String QUERY_LINEAGES = "QueryLineages";

    /** Gives a {@code Verification} of the certificate and all it depends on, at the transaction's time. */
    public static final String VERIFY_CERTIFICATE = "VerifyCertificate";

    /** Takes an organisation's MSP id, and gives its {@code AuditHeads}. */
    public static final String QUERY_AUDIT_HEADS = "QueryAuditHeads";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public ByteString invoke(WorldState transaction, String function, List<ByteString> arguments) {
        var state = new CaState(transaction);
        return switch (function) {
            case SUBMIT -> {
                List<LedgerRecord> records = BatchRunner.records(transaction, arguments);
                state.expect(records);
                yield BatchRunner.run(transaction, records, new CaRegistrar(transaction, state)::admit);
            }
            case QUERY_TRUST_LIST -> trustList(state, Arguments.text(arguments)).toByteString();
            case QUERY_AUDIT_HEADS ->
                new AuditHeadStore(transaction)
                        .of(Arguments.text(arguments), state.consortium().id())
                        .toByteString();
            case QUERY_CERTIFICATE ->
                state.withStatus(state.named(Arguments.text(arguments)).toProto())
                        .toByteString();
            case QUERY_HOLDER ->
                holder(state, state.named(Arguments.text(arguments))).toByteString();
            case QUERY_LINEAGE ->
                lineage(state, state.named(Arguments.text(arguments))).toByteString();
            case QUERY_LINEAGES -> lineages(state, arguments).toByteString();
            case VERIFY_CERTIFICATE ->
                verify(state, state.named(Arguments.text(arguments)), transaction.time())
                        .toByteString();
            default -> throw Arguments.unknownFunction(this, function);
        };
    }

    private static SignedTrustList trustList(CaState state, String sequence) {
        if (!sequence.matches("[0-9]{1,18}")) {
            throw new ProblemException(ProblemCode.INVALID_REQUEST, "a trust list's sequence is a whole number");
        }
        return state.trustList(Long.parseLong(sequence))
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.MISSING_DEPENDENCY, "trust list " + sequence + " is not on the ledger"));
    }

    private static Verification verify(CaState state, Registration leaf, Instant time) {
        return Problems.verification(
                () -> Chain.verify(leaf, state, state.consortium().trust()).requireGood(state, time));
    }

    private static CertificateHolder holder(CaState state, Registration leaf) {
        if (leaf.certificate().userId().isEmpty()) {
            throw new ProblemException(ProblemCode.UNKNOWN_USER, leaf.certificate() + " is not a user's");
        }
        Device device = Device.of(Chain.verify(leaf, state, state.consortium().trust()));
        return CertificateHolder.newBuilder()
                .setUser(device.person().toString())
                .setDeviceId(device.id().map(UUID::toString).orElse(""))
                .setSubject(leaf.certificate().subject().toString())
                .build();
    }

    private static Lineage lineage(CaState state, Registration leaf) {
        var lineage = Lineage.newBuilder().setTrustList(state.consortium().signed());
        Stream.concat(Stream.of(leaf), leaf.identity().flatMap(state::certificate).stream())
                .flatMap(start -> Chain.ancestry(start, state).stream())
                .distinct()
                .forEachOrdered(link -> lineage.addCertificates(state.withStatus(link.toProto())));
        return lineage.build();
    }

    private static Lineage lineages(CaState state, List<ByteString> names) {
        var lineage = Lineage.newBuilder();
        state.findConsortium().ifPresent(consortium -> lineage.setTrustList(consortium.signed()));
        return lineage.addAllCertificates(state.lineages(names.stream()
                        .map(name -> CertificateRef.parse(name.toStringUtf8()))
                        .toList()))
                .build();
    }
}

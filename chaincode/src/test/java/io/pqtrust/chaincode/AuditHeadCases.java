package io.pqtrust.chaincode;

import static io.pqtrust.api.ProblemCode.BAD_SIGNATURE;
import static io.pqtrust.api.ProblemCode.FORBIDDEN;
import static io.pqtrust.api.ProblemCode.MALFORMED_RECORD;
import static io.pqtrust.api.ProblemCode.MISSING_DEPENDENCY;
import static io.pqtrust.api.contract.v1.Verdict.VERDICT_ACCEPTED;
import static io.pqtrust.api.contract.v1.Verdict.VERDICT_DUPLICATE;
import static io.pqtrust.api.contract.v1.Verdict.VERDICT_SUPERSEDED;
import static io.pqtrust.chaincode.Channel.assertDeferred;
import static io.pqtrust.chaincode.Channel.assertRejected;
import static io.pqtrust.pki.TestConsortium.ORG1;
import static io.pqtrust.pki.TestConsortium.ORG2;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.record.v1.AuditHead;
import io.pqtrust.api.record.v1.AuditHeads;
import io.pqtrust.api.record.v1.AuditPosition;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.audit.AuditChain;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

abstract class AuditHeadCases {
    private final Channel channel;
    private final TestAuthority signer;
    private final Instant start;

    AuditHeadCases(Channel channel) {
        this.channel = channel;
        this.signer = channel.consortium().root().subordinate("CN=Audited");
        this.start = channel.consortium().now();
    }

    @Test
    void a_head_replaces_only_the_one_it_continues_and_none_can_be_replayed() {
        LedgerRecord first = sign(head(0, at(5, 1)));
        LedgerRecord second = sign(head(1, at(9, 2)).setPrevious(at(5, 1)));
        LedgerRecord rewritten = sign(head(2, at(12, 4)).setPrevious(at(9, 3)));
        LedgerRecord restored = sign(head(3, at(7, 5)).setPrevious(at(5, 1)));
        channel.anchor(signer.record(), first);

        assertThat(channel.verdicts(first, second, first))
                .containsExactly(VERDICT_DUPLICATE, VERDICT_ACCEPTED, VERDICT_SUPERSEDED);
        assertThat(kept(ORG1)).containsExactly(at(9, 2));

        channel.anchor(rewritten, restored);
        assertThat(kept(ORG1)).containsExactlyInAnyOrder(at(9, 2), at(12, 4), at(7, 5));
        assertThat(kept(ORG2)).isEmpty();
    }

    @Test
    void a_head_waits_for_its_signer_and_must_be_that_signers_own() {
        LedgerRecord genuine = sign(head(0, at(5, 1)));
        assertDeferred(
                channel.submit(genuine).get(0),
                MISSING_DEPENDENCY,
                signer.certificate().toString());
        channel.anchor(signer.record());

        List<Outcome> outcomes = channel.submit(
                ORG2,
                List.of(
                        genuine,
                        sign(head(0, at(5, 1)), channel.consortium().root()),
                        sign(head(3600, at(5, 1))),
                        sign(head(0, at(0, 1))),
                        sign(head(0, at(5, 1)).setPrevious(at(6, 1)))));

        assertRejected(outcomes.get(0), FORBIDDEN, "Org2MSP submitted this");
        assertRejected(outcomes.get(1), BAD_SIGNATURE, "does not verify");
        assertRejected(outcomes.get(2), MALFORMED_RECORD, "in the future");
        assertRejected(outcomes.get(3), MALFORMED_RECORD, "sequence");
        assertRejected(outcomes.get(4), MALFORMED_RECORD, "sequence");
        assertThat(kept(ORG1)).isEmpty();
    }

    @Test
    void an_organisation_whose_name_no_key_could_hold_has_no_heads() {
        assertThat(kept("Zo\0ë/")).isEmpty();
    }

    private List<AuditPosition> kept(String organisation) {
        return Records.parse(
                        AuditHeads.parser(), channel.query(PqCa.NAME, PqCa.QUERY_AUDIT_HEADS, organisation), "heads")
                .getHeadsList()
                .stream()
                .map(signed -> Purpose.AUDIT_HEAD.peek(signed, AuditHead.parser()))
                .filter(head ->
                        head.getSigner().equals(signer.registration().ref().toId()))
                .map(AuditHead::getPosition)
                .toList();
    }

    private AuditHead.Builder head(int second, AuditPosition position) {
        return AuditHead.newBuilder()
                .setSigner(signer.registration().ref().toId())
                .setTime(Timestamps.of(start.plusSeconds(second)))
                .setPosition(position);
    }

    private static AuditPosition at(long sequence, int hash) {
        return new AuditChain(sequence, "%064x".formatted(hash)).toProto();
    }

    private LedgerRecord sign(AuditHead.Builder head) {
        return sign(head, signer);
    }

    private LedgerRecord sign(AuditHead.Builder head, TestAuthority by) {
        return LedgerRecord.newBuilder()
                .setAuditHead(Purpose.AUDIT_HEAD.sign(channel.consortium().id(), head.build(), by.key()))
                .build();
    }
}

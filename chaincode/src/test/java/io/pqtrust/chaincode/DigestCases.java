package io.pqtrust.chaincode;

import static io.pqtrust.api.ProblemCode.BAD_SIGNATURE;
import static io.pqtrust.api.ProblemCode.FORBIDDEN;
import static io.pqtrust.api.ProblemCode.MISSING_DEPENDENCY;
import static io.pqtrust.api.contract.v1.Verdict.VERDICT_ACCEPTED;
import static io.pqtrust.api.contract.v1.Verdict.VERDICT_DUPLICATE;
import static io.pqtrust.chaincode.Channel.assertDeferred;
import static io.pqtrust.chaincode.Channel.assertRejected;
import static io.pqtrust.pki.TestConsortium.ORG2;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.receipt.DigestBatches;
import io.pqtrust.pki.receipt.ReceiptKey;
import io.pqtrust.pki.x509.Certificate;
import java.util.List;
import org.junit.jupiter.api.Test;

abstract class DigestCases {
    private final Channel channel;
    private final TestAuthority issuer;
    private final PrivateKey key = PrivateKey.generate(Catalogue.ML_DSA_65);

    DigestCases(Channel channel) {
        this.channel = channel;
        this.issuer = channel.consortium().root().subordinate("CN=Digests");
    }

    @Test
    void a_batch_waits_for_its_ca_and_only_that_cas_receipt_key_and_organisation_may_write_it() {
        LedgerRecord genuine = batch(receiptKeyOf(issuer), key);
        assertDeferred(
                channel.submit(genuine).get(0),
                MISSING_DEPENDENCY,
                issuer.certificate().toString());
        channel.anchor(issuer.record());

        TestUser user = issuer.user("Mallory");
        List<Outcome> outcomes = channel.submit(
                ORG2,
                List.of(
                        genuine,
                        batch(issuer.certificate(), issuer.key()),
                        batch(user.identity().certificate(), user.identityKey()),
                        batch(receiptKeyOf(channel.consortium().root()), key),
                        batch(receiptKeyOf(issuer), user.identityKey())));
        assertRejected(outcomes.get(0), FORBIDDEN, "Org2MSP submitted this");
        assertRejected(outcomes.get(1), ProblemCode.WRONG_KEY_USAGE, "not a receipt key");
        assertRejected(outcomes.get(2), ProblemCode.WRONG_KEY_USAGE, "not a receipt key");
        assertRejected(outcomes.get(3), ProblemCode.INVALID_CHAIN, "answers for the record");
        assertRejected(outcomes.get(4), BAD_SIGNATURE, "does not verify");
        assertThat(channel.verdicts(genuine, genuine)).containsExactly(VERDICT_ACCEPTED, VERDICT_DUPLICATE);
    }

    private Certificate receiptKeyOf(TestAuthority authority) {
        return authority
                .issue(ReceiptKey.draft(List.of(authority.certificate()), key.publicKey()))
                .certificate();
    }

    private LedgerRecord batch(Certificate signer, PrivateKey signerKey) {
        return DigestBatches.sign(
                channel.consortium().id(),
                issuer.registration().ref(),
                signer,
                signerKey,
                List.of(ByteString.copyFrom(signer.hash())),
                channel.consortium().now());
    }
}

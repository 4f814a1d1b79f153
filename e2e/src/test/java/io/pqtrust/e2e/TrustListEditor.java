package io.pqtrust.e2e;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.client.PqTrust;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.TrustListDraft;
import io.pqtrust.pki.x509.Certificate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Changes the stack's trust list with its one governance key. */
record TrustListEditor(Stack stack) {
    /** Sets both allowances, since an earlier test may have left them either way. */
    void allow(boolean classical, boolean experimental) {
        change(list -> list.getPolicyBuilder().setAllowClassical(classical).setAllowExperimental(experimental));
    }

    void admit(Certificate root) {

        change(
                list -> list.addRootsBuilder()
                        .setCertificate(ByteString.copyFrom(root.der()))
                        .setOrganisation(list.getRoots(0).getOrganisation()),
                root);
    }

    /** A new issuer under {@code root} that certifies whatever the trust list admits. */
    String issuer(Algorithm algorithm) {
        return issuer(algorithm, CreateIssuerRequest.newBuilder());
    }

    String issuer(Algorithm algorithm, CreateIssuerRequest.Builder request) {
        request.getPolicyBuilder().setAllowClassical(true).setAllowExperimental(true);
        return stack.client()
                .issuers()
                .create(request.setName(stack.name("issuer"))
                        .setAlgorithm(algorithm.name())
                        .build())
                .getName();
    }

    private void change(Consumer<TrustList.Builder> edit, Certificate... unconfined) {
        PqTrust client = stack.client();
        List<Consortium> history = client.governance().history();
        TrustList.Builder next = history.getLast().list().toBuilder();
        edit.accept(next);
        if (!next.build().equals(history.getLast().list())) {
            client.governance()
                    .submit(TrustListDraft.afterAllowingAnyName(history, next.build(), List.of(unconfined))
                            .signedBy(key()));
        }
    }

    private PrivateKey key() {
        try {
            return PkiFile.of(Files.readAllBytes(Path.of(stack.setting("PQTRUST_GOVERNANCE_KEY"))))
                    .privateKey();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

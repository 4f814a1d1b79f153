package io.pqtrust.client.internal.wallet;

import io.pqtrust.api.Json;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.wallet.WalletStore;
import io.pqtrust.client.wallet.v1.SpentCredentialFile;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.proof.Challenge;
import io.pqtrust.pki.proof.SignedCredential;

/** Remembers the one use of each credential, in the wallet's store. Two proofs from one would say more than either. */
public record SpentCredentials(Wallet wallet) {
    private static final int VERSION = 1;

    public boolean contains(SignedCredential credential) {
        return uses().read(credential.fingerprint()).isPresent();
    }

    /** Returns once the use is stored. The same use may be repeated, since it reveals the same bytes. */
    public void spend(SignedCredential credential, Challenge challenge, long atLeast) {
        SpentCredentialFile use = SpentCredentialFile.newBuilder()
                .setVersion(VERSION)
                .setVerifier(challenge.verifier())
                .setNonce(challenge.nonce())
                .setAtLeast(atLeast)
                .build();
        if (!uses().create(credential.fingerprint(), Json.print(use))) {
            requireRepeat(credential.fingerprint(), use);
        }
    }

    private void requireRepeat(String id, SpentCredentialFile use) {
        byte[] content = uses().read(id).orElse(new byte[0]);
        var earlier = SpentCredentialFile.newBuilder();
        boolean damaged = Problems.refusal(() -> Json.merge(content, earlier, Json.Unknown.SKIP))
                .isPresent();
        uses().requireKnown(id, earlier.getVersion(), VERSION);
        if (damaged || !earlier.build().equals(use)) {
            throw new RefusedException(
                    ProblemCode.CREDENTIAL_SPENT,
                    "the credential has been used, and a second proof would leak its number; ask its issuer for another");
        }
    }

    private WalletEntries uses() {
        return wallet.entries(WalletStore.Kind.SPENT_CREDENTIAL);
    }
}

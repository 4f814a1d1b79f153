package io.pqtrust.kex.hosted;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.Deposit;
import io.pqtrust.api.kex.v1.DepositKeysRequest;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.sealing.PasswordSealer;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.file.PasswordSource;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.record.CertificateRef;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Accepts a deposit of keys. The caller has no token, so all costly work is charged to the anonymous work quota. */
@Component
final class DepositHandler {
    private final Directory directory;
    private final PasswordSealer passwords;
    private final DepositStore deposits;
    private final FallbackPrekeyRotation prekeys;

    DepositHandler(
            Directory directory, PasswordSealer passwords, DepositStore deposits, FallbackPrekeyRotation prekeys) {
        this.directory = directory;
        this.passwords = passwords;
        this.deposits = deposits;
        this.prekeys = prekeys;
    }

    Deposit deposit(CertificateRef user, DepositKeysRequest request, CallContext call) {
        PasswordSealer.requireAcceptable(request.getPassword());
        Chain identity = directory.validate(user, call).requireIdentity();
        Chain kem = directory
                .currentKem(identity, call)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNKNOWN_CERTIFICATE,
                        identity.certificate() + " has no valid KEM certificate on the ledger yet"));
        Function<Function<byte[], PkiFile>, UserKeys> read = opener -> UserKeys.read(
                opener.apply(request.getIdentityKey().toByteArray()),
                opener.apply(request.getKemKey().toByteArray()),
                identity.certificate(),
                kem.certificate());
        UserKeys keys;
        try {
            keys = call.metered(() -> read.apply(PkiFile::of));
        } catch (ProblemException e) {
            if (e.problemCode() != ProblemCode.PASSWORD_NEEDED) {
                throw e;
            }
            keys = passwords.guess(
                    "deposit for " + user,
                    call,
                    () -> call.metered(() -> read.apply(file -> PkiFile.of(file, new Bounded(request)))));
        }
        call.authenticated();
        Deposit deposit = deposits.put(identity.leaf(), keys, request.getPassword(), call);
        prekeys.afterDeposit(kem, keys, call);
        return deposit;
    }

    /** Enough for the two halves of a paired key, as the CA and the command encrypt them. */
    private record Bounded(DepositKeysRequest request) implements PasswordSource {
        @Override
        public Optional<char[]> password() {
            return Optional.of(request.getPassword().toCharArray());
        }

        @Override
        public long maxRounds() {
            return 1_200_000;
        }

        @Override
        public int maxMebibytes() {
            return 32;
        }

        @Override
        public String toString() {
            return "a deposit's password";
        }
    }
}

package io.pqtrust.client.internal.enrollment;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.GetCertificateStatusResponse;
import io.pqtrust.api.kex.v1.User;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Service;
import io.pqtrust.client.SettingsException;
import io.pqtrust.client.ca.Certificates;
import io.pqtrust.client.internal.AnchorWaiter;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.prekeys.PrekeyReplenisher;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.client.internal.transport.RestTransport;
import io.pqtrust.client.internal.transport.Transport;
import io.pqtrust.client.internal.transport.UserConnection;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.pki.x509.Serial;
import java.util.Optional;
import java.util.OptionalInt;

/** The end of an enrolment: waits until kex-service knows the user, and publishes the first prekeys there. */
record KexRegistration(UnlockedWallet user, Connection kex, Settings settings) {
    /** What a CA names in place of an address, if its users exchange no keys. */
    private static final String NO_KEX_SERVICE = "none";

    /** Uses the kex-service that the settings name, or else the one that the CA does. */
    static void complete(UnlockedWallet user, Connection ca, Connection kex, Settings settings) {
        if (kex.isConfigured()) {
            new KexRegistration(user, kex, settings).complete();
            return;
        }
        GetCertificateStatusResponse told =
                Certificates.status(ca, user.wallet().identity().serial());
        if (told.getKexUrl().equals(NO_KEX_SERVICE)) {
            return;
        }
        if (told.getKexUrl().isEmpty()) {
            throw new SettingsException("the " + user.wallet() + " cannot publish its prekeys, since kex-service has no"
                    + " address; set PQTRUST_KEX_URL here, or PQTRUST_CA_KEX_URL at the CA");
        }
        Settings learned = settings.onlyForKexAt(told.getKexUrl(), told.getKexAudience());
        try (Transport rest = new RestTransport(
                learned.network().tls().contextFor(learned.network().endpoints().values()))) {
            var arrival = new KexRegistration(user, new Connection(Service.KEX, learned, rest), learned);
            // The wait would sit out an address that does not answer, and this one is not the user's choice.
            arrival.lookUp(new UserConnection(arrival.kex, user, learned), 0);
            arrival.complete();
        }
    }

    /** kex-service reads the ledger by itself, so it may learn of a certificate a little later than the CA does. */
    private void complete() {
        var connection = new UserConnection(kex, user, settings);
        Serial serial = user.wallet().identity().serial();
        new AnchorWaiter(settings.timeouts())
                .until(serial, "kex-service did not learn of certificate " + serial, wait -> lookUp(connection, wait));
        new PrekeyReplenisher(user, connection, settings).topUp(OptionalInt.empty());
    }

    private Optional<User> lookUp(UserConnection connection, int waitMillis) {
        try {
            return Optional.of(connection.awaitSelf(waitMillis))
                    .filter(found -> found.getKem()
                            .getSerial()
                            .equals(user.wallet().kem().serial().toString()));
        } catch (RefusedException e) {
            if (e.is(ProblemCode.UNKNOWN_CERTIFICATE) || e.is(ProblemCode.STALE_STATUS)) {
                return Optional.empty();
            }
            throw e;
        }
    }
}

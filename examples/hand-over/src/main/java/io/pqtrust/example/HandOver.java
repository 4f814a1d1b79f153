package io.pqtrust.example;

import com.zaxxer.hikari.HikariDataSource;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.client.wallet.PostgresWalletStore;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;

/** Bank A hands customers' records to Bank B. The banks share nothing but sealed files, which travel by any channel. */
public final class HandOver {
    static final String SENDER = "CN=Customer Checks,O=Bank A";
    static final String RECIPIENT = "CN=Onboarding,O=Bank B";

    private HandOver() {}

    public static void main(String[] arguments) throws IOException, SQLException {
        List<String> words = List.of(arguments);
        if (words.equals(List.of("enroll"))) {
            try (HikariDataSource database = database();
                    PqTrust pqtrust = replica(database)) {
                System.out.println(
                        "Bank B is " + bankB(pqtrust).wallet().identity().serial());
            }
        } else if (words.size() > 1 && words.get(0).equals("seal")) {
            seal(words.subList(1, words.size()));
        } else if (words.size() == 2
                && words.get(0).equals("serve")
                && words.get(1).matches("[0-9]{1,5}")) {
            DataSource database = database();
            new Intake(bankB(replica(database)), database).serve(Integer.parseInt(words.get(1)));
        } else {
            throw usage();
        }
    }

    /** Bank A is one process, so its wallet is in a directory. Bank B need not be running. */
    private static void seal(List<String> files) throws IOException {
        try (PqTrust pqtrust = PqTrust.fromEnvironment()) {
            pqtrust.enrollIfAbsent("checks", EnrollmentOptions.of(SENDER));
            Session bankA = pqtrust.session("checks");
            List<VerifiedUser> recipients = List.of(bankA.directory().find(RECIPIENT));
            for (String file : files) {
                SharedKey sent = bankA.files().seal(Path.of(file), Path.of(file + ".p7m"), recipients);
                System.out.println("Sealed " + file + ".p7m, to be opened by " + sent.expiresAt());
            }
        }
    }

    /** Bank B is any number of processes, so its wallet is in its database. */
    private static PqTrust replica(DataSource database) {
        return PqTrust.builder()
                .environment(System.getenv())
                .walletStore(new PostgresWalletStore(database))
                .build();
    }

    private static Session bankB(PqTrust pqtrust) {
        pqtrust.enrollIfAbsent("onboarding", EnrollmentOptions.of(RECIPIENT));
        return pqtrust.session("onboarding");
    }

    private static HikariDataSource database() {
        String url = System.getenv("HAND_OVER_DATABASE");
        if (url == null) {
            throw usage();
        }
        var pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(4);
        return pool;
    }

    private static IllegalArgumentException usage() {
        return new IllegalArgumentException(
                "give `seal FILE...`; or, with a JDBC URL in HAND_OVER_DATABASE, `enroll` or `serve PORT`");
    }
}

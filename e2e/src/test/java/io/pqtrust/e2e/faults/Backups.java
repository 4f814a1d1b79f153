package io.pqtrust.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.Service;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.devstack.postgres.Database;
import java.util.List;

/** Two ways to go back in time. Each method takes a backup, and returns what restores it. */
record Backups(Rig rig) {
    /** A copy of the CA's database alone, which comes back as a dump does: the same rows in another place. */
    Runnable ofTheCa() {
        offline("CREATE DATABASE backup TEMPLATE ca_service OWNER ca_service");
        return () -> offline("DROP DATABASE ca_service WITH (FORCE)", "ALTER DATABASE backup RENAME TO ca_service");
    }

    /** A snapshot of the server's disk, which comes back under the running services and looks like a crash to PostgreSQL. */
    Runnable ofTheDisk() {
        String data = rig.dir.resolve("postgres").toString();
        String snapshot = rig.dir.resolve("snapshot").toString();
        List<ProcessHandle> frozen = rig.freeze("postgres");
        try {
            assertThat(Rig.run("cp", "-a", data, snapshot)).isZero();
        } finally {
            Rig.signal("CONT", frozen);
        }
        return () -> {
            List<ProcessHandle> server = rig.freeze("postgres");
            PrivateFiles.delete(rig.dir.resolve("postgres"));
            assertThat(Rig.run("mv", snapshot, data)).isZero();
            Rig.signal("KILL", server);
        };
    }

    private void offline(String... statements) {
        var superuser = new Database(
                rig.stack.database(Service.CA.toString()).jdbcUrl().replace("ca_service", "postgres"),
                "postgres",
                PrivateFiles.read(rig.dir.resolve("secrets/postgres.database-password")));
        Link link = rig.link(Service.CA.toString(), "postgres");
        link.set(Link.Mode.CUT);
        List.of(statements).forEach(statement -> Rig.sql(superuser, statement));
        link.set(Link.Mode.OPEN);
    }
}

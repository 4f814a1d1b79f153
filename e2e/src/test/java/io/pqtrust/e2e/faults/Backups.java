package io.pqtrust.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.Service;
import io.pqtrust.devstack.PrivateFiles;
import java.util.List;

/** Two ways to go back in time. Each method takes a backup, and returns what restores it. */
record Backups(FaultStack testbed) {
    /** A copy of the CA's database alone, which comes back as a dump does: the same rows in another place. */
    Runnable ofTheCa() {
        testbed.offline(Service.CA, "CREATE DATABASE backup TEMPLATE ca_service OWNER ca_service");
        return () -> testbed.offline(
                Service.CA, "DROP DATABASE ca_service WITH (FORCE)", "ALTER DATABASE backup RENAME TO ca_service");
    }

    /** A snapshot of the server's disk, which comes back under the running services and looks like a crash to PostgreSQL. */
    Runnable ofTheDisk() {
        String data = testbed.dir.resolve("postgres").toString();
        String snapshot = testbed.dir.resolve("snapshot").toString();
        List<ProcessHandle> frozen = testbed.freeze("postgres");
        try {
            assertThat(FaultStack.run("cp", "-a", data, snapshot)).isZero();
        } finally {
            FaultStack.signal("CONT", frozen);
        }
        return () -> {
            List<ProcessHandle> server = testbed.freeze("postgres");
            PrivateFiles.delete(testbed.dir.resolve("postgres"));
            assertThat(FaultStack.run("mv", snapshot, data)).isZero();
            FaultStack.signal("KILL", server);
        };
    }
}

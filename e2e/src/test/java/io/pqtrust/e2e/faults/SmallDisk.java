package io.pqtrust.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.Service;
import io.pqtrust.devstack.PrivateFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A private tmpfs, which holds one service's database for the length of a fault. Mounting it takes root. */
final class SmallDisk implements AutoCloseable {
    private static final long SPARE_BYTES = 32 << 20;

    private final FaultStack testbed;
    private final Path mount;
    private final Thread atExit;

    SmallDisk(FaultStack testbed) {
        this.testbed = testbed;
        mount = mountPoint(testbed.dir);
        atExit = new Thread(() -> unmount(testbed.dir));
        Runtime.getRuntime().addShutdownHook(atExit);
    }

    /** Also for what a run that was killed has left. */
    static void unmount(Path stack) {
        if (Files.isDirectory(mountPoint(stack))) {
            FaultStack.run("umount", "--lazy", mountPoint(stack).toString());
        }
    }

    boolean canBeMounted() {
        boolean mounted = mount(SPARE_BYTES);
        unmount(testbed.dir);
        return mounted;
    }

    /** Moves the database here, and keeps the disk full until PostgreSQL has had to refuse a write. */
    void fill(Service service, Runnable meanwhile) {
        long size = Long.parseLong(testbed.sql(service, "SELECT pg_database_size(current_database())")
                .getFirst());
        assertThat(mount(size + SPARE_BYTES)).as("a tmpfs at " + mount).isTrue();
        try {
            Path tables = Files.createDirectory(mount.resolve("tables"));
            Files.setAttribute(tables, "unix:uid", Files.getAttribute(testbed.dir.resolve("postgres"), "unix:uid"));
            FaultStack.sql(testbed.superuser(), "CREATE TABLESPACE small LOCATION '" + tables + "'");
            move(service, "small");
            long before = refusals();
            Path ballast = mount.resolve("ballast");
            writeUntilFull(ballast);
            try {
                FaultStack.await("a write to find the disk full").until(() -> refusals() > before);
                meanwhile.run();
            } finally {
                Files.delete(ballast);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void vacate(Service service) {
        move(service, "pg_default");
        FaultStack.sql(testbed.superuser(), "DROP TABLESPACE small");
        unmount(testbed.dir);
    }

    @Override
    public void close() {
        unmount(testbed.dir);
        Runtime.getRuntime().removeShutdownHook(atExit);
    }

    private static Path mountPoint(Path stack) {
        return stack.resolve("small-disk");
    }

    private boolean mount(long bytes) {
        String target = PrivateFiles.directory(mount).toString();
        return FaultStack.run("mount", "-t", "tmpfs", "-o", "size=" + bytes + ",mode=0700", "tmpfs", target) == 0;
    }

    private void move(Service service, String tablespace) {
        String database = service.toString().replace('-', '_');
        testbed.offline(
                service,
                "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = '" + database + "'",
                "ALTER DATABASE " + database + " SET TABLESPACE " + tablespace);
    }

    private static void writeUntilFull(Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            byte[] block = new byte[1 << 16];
            while (true) {
                out.write(block);
            }
        } catch (IOException full) {
            assertThat(Files.getFileStore(file).getUsableSpace())
                    .as(full.toString())
                    .isZero();
        }
    }

    private long refusals() {
        return PrivateFiles.read(testbed.stack.logs().resolve("postgres.log"))
                .lines()
                .filter(line -> line.contains("No space left on device"))
                .count();
    }
}

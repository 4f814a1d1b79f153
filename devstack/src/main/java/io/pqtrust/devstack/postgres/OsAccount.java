package io.pqtrust.devstack.postgres;

import com.sun.security.auth.module.UnixSystem;
import io.pqtrust.devstack.DevStackException;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The account that PostgreSQL runs as. It refuses to run as root, yet must reach directories that only root may enter.
 * Both substitutes for root therefore keep root's access to files, and neither is a sandbox.
 */
enum OsAccount {
    CALLER(),
    /** Root under another name, in a user namespace. */
    UNMAPPED_ROOT("unshare", "--user"),
    /** For containers, which usually forbid user namespaces. */
    NOBODY(
            "setpriv",
            "--reuid=" + OsAccount.NOBODY_ID,
            "--regid=" + OsAccount.NOBODY_ID,
            "--clear-groups",
            "--securebits=+no_setuid_fixup",
            "--inh-caps=+dac_override",
            "--ambient-caps=+dac_override");

    private static final int NOBODY_ID = 65_534;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
    private final List<String> prefix;

    OsAccount(String... prefix) {
        this.prefix = List.of(prefix);
    }

    static OsAccount choose() {
        if (new UnixSystem().getUid() != 0) {
            return CALLER;
        }
        return Stream.of(UNMAPPED_ROOT, NOBODY)
                .filter(OsAccount::works)
                .findFirst()
                .orElseThrow(() -> new DevStackException("PostgreSQL refuses to run as root, and neither unshare nor"
                        + " setpriv (from util-linux) works here; run pqtrust as an ordinary user"));
    }

    boolean works() {
        return succeeds(command(List.of("true")));
    }

    List<String> command(List<String> program) {
        return Stream.concat(prefix.stream(), program.stream()).toList();
    }

    /** The same, out of the terminal's reach where possible: PostgreSQL cannot be told to ignore Ctrl-C. */
    List<String> detachedCommand(List<String> program) {
        List<String> detach = Stream.of(List.of("setsid"), List.of("perl", "-e", "setpgrp; exec @ARGV"))
                .filter(way ->
                        succeeds(Stream.concat(way.stream(), Stream.of("true")).toList()))
                .findFirst()
                .orElse(List.of());
        return Stream.concat(detach.stream(), command(program).stream()).toList();
    }

    /** PostgreSQL insists on owning its data, which an earlier run may have left to the other account. */
    void own(Path data) throws IOException {
        int uid = this == NOBODY ? NOBODY_ID : 0;
        if (this == CALLER || Files.getAttribute(data, "unix:uid").equals(uid)) {
            return;
        }
        try (Stream<Path> tree = Files.walk(data)) {
            for (Path entry : tree.toList().reversed()) {
                Files.setAttribute(entry, "unix:uid", uid, LinkOption.NOFOLLOW_LINKS);
            }
        }
    }

    private static boolean succeeds(List<String> command) {
        try {
            Process process =
                    new ProcessBuilder(command).redirectError(Redirect.DISCARD).start();
            return process.waitFor() == 0;
        } catch (IOException notInstalled) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new DevStackException("start-up was interrupted", e);
        }
    }
}

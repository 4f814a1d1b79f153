package io.pqtrust.cli.trust;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.PermittedAddresses;
import io.pqtrust.api.record.v1.TrustedRoot;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.NamePatterns;
import java.util.List;
import picocli.CommandLine.Option;

/** The names that a command lets a root certify. */
public final class RootNames {
    @Option(
            names = "--permitted-name",
            paramLabel = "NAME",
            description = {
                "Repeatable. What the root may certify: subjects within a name such as 'O=Bank A', or addresses that fit"
                        + " a DNS:, IP:, email:, URI: or UPN: pattern.",
                "Default: what it may already; for a new root, its own O and no addresses."
            })
    List<String> names = List.of();

    @Option(
            names = "--allow-any-name",
            description = "Do not confine the root. Its CA can then pose as any member's user or host.")
    boolean any;

    boolean isGiven() {
        return any || !names.isEmpty();
    }

    /** Subjects replace the entry's subjects, and addresses its addresses. Either confines both. */
    public TrustedRoot.Builder applyTo(TrustedRoot.Builder entry) {
        if (names.isEmpty()) {
            return entry;
        }
        if (any) {
            throw Failure.usage("give either --permitted-name or --allow-any-name");
        }
        List<ByteString> subjects = names.stream()
                .filter(name -> !NamePatterns.isForAddress(name))
                .map(RootNames::subject)
                .toList();
        List<String> addresses = names.stream()
                .filter(NamePatterns::isForAddress)
                .map(String::strip)
                .toList();
        // An entry of format version 1 confines subjects alone.
        if (entry.getNamesCount() > 0 && !entry.hasAddresses()) {
            entry.setAddresses(PermittedAddresses.getDefaultInstance());
        }
        if (!subjects.isEmpty()) {
            entry.clearNames().addAllNames(subjects);
        }
        return addresses.isEmpty()
                ? entry
                : entry.setAddresses(PermittedAddresses.newBuilder().addAllPatterns(addresses));
    }

    /** The root, if it is to have no limits. */
    public List<Certificate> unconfined(Certificate root) {
        return any ? List.of(root) : List.of();
    }

    private static ByteString subject(String text) {
        if (text.contains("*")) {
            throw Failure.usage(
                    text + " has a star, which only an address may; leave out the attributes that may vary");
        }
        return ByteString.copyFrom(Name.parse(text).der());
    }
}

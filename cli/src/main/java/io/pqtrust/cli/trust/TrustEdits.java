package io.pqtrust.cli.trust;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.api.record.v1.TrustedRoot;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.Passwords;
import io.pqtrust.cli.issuer.PolicyOptions;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.TrustListDraft;
import io.pqtrust.pki.x509.Certificate;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The changes that a command may make to a trust list. */
final class TrustEdits {
    @Mixin
    PolicyOptions policy = new PolicyOptions();

    @Option(
            names = "--add-root",
            paramLabel = "FILE",
            description = "Admit this root certificate, or change what the other options name of its entry.")
    @Nullable
    Path root;

    @Option(
            names = "--organisation",
            paramLabel = "MSP",
            description = "The organisation that runs it; needed unless the list has just one.")
    @Nullable
    String organisation;

    @Mixin
    RootNames names = new RootNames();

    @Option(
            names = "--offline",
            description = "Expect no heartbeats from it, or from outside CAs below it. --offline=false undoes that.")
    @Nullable
    Boolean offline;

    @Option(names = "--add-governor", paramLabel = "FILE", description = "Add a member's public key. Repeatable.")
    List<Path> governors = List.of();

    @Option(
            names = "--remove-root",
            paramLabel = "FILE|SHA256",
            description = "Expel a root, and so all its users. Repeatable.")
    List<String> expelled = List.of();

    @Option(
            names = "--revoke-ca",
            paramLabel = "FILE",
            description = "Revoke the key of this CA below an offline root, and so all below it. Repeatable.")
    List<Path> revoked = List.of();

    @Option(
            names = "--remove-governor",
            paramLabel = "FILE|SHA256",
            description = "Remove a member's public key. Repeatable.")
    List<String> dismissed = List.of();

    @Option(names = "--threshold", paramLabel = "N", description = "How many governance keys must sign a change.")
    @Nullable
    Integer threshold;

    /** The list that follows these, or with none a consortium's first, from {@code current} with these changes. */
    TrustListDraft draft(List<Consortium> history, TrustList current, Passwords passwords) {
        Optional<Certificate> added = Optional.ofNullable(root)
                .map(file -> InputFile.read(file, passwords, PkiFile::chain).getLast());
        TrustList content = applyTo(current, added, passwords);
        if (history.isEmpty() && (content.getRootsCount() == 0 || content.getGovernanceKeysCount() == 0)) {
            throw Failure.usage("a first trust list needs --add-root, and --key or --add-governor");
        }
        return TrustListDraft.afterAllowingAnyName(
                history, content, added.map(names::unconfined).orElse(List.of()));
    }

    private TrustList applyTo(TrustList current, Optional<Certificate> addedRoot, Passwords passwords) {
        TrustList list = current.toBuilder()
                .clearRoots()
                .addAllRoots(without(
                        current.getRootsList(),
                        TrustedRoot::getCertificate,
                        expelled,
                        "root",
                        file -> InputFile.read(file, passwords, PkiFile::chain)
                                .getLast()
                                .der()))
                .clearGovernanceKeys()
                .addAllGovernanceKeys(without(
                        current.getGovernanceKeysList(),
                        key -> key,
                        dismissed,
                        "governance key",
                        file -> InputFile.read(file, passwords, PkiFile::publicKeys)
                                .getFirst()
                                .encoded()))
                .build();
        TrustList.Builder changed = list.toBuilder().setPolicy(policy.applyTo(list.getPolicy()));
        if (addedRoot.isPresent()) {
            TrustedRoot.Builder entry = entryFor(addedRoot.get(), changed, current);
            Optional.ofNullable(organisation).ifPresent(entry::setOrganisation);
            Optional.ofNullable(offline).ifPresent(entry::setOffline);
            names.applyTo(entry);
        } else if (organisation != null || names.isGiven() || offline != null) {
            throw Failure.usage("--organisation, --permitted-name, --allow-any-name and --offline go with --add-root");
        }
        Stream<ByteString> added = governors.stream()
                .map(file -> ByteString.copyFrom(InputFile.read(file, passwords, PkiFile::publicKeys)
                        .getFirst()
                        .encoded()));
        changed.clearGovernanceKeys()
                .addAllGovernanceKeys(Stream.concat(list.getGovernanceKeysList().stream(), added)
                        .distinct()
                        .toList());
        changed.clearRevokedCaKeys()
                .addAllRevokedCaKeys(Stream.concat(
                                list.getRevokedCaKeysList().stream(),
                                revoked.stream().map(file -> keyToRevoke(file, passwords)))
                        .distinct()
                        .toList());
        Optional.ofNullable(threshold).ifPresent(changed::setThreshold);
        return changed.build();
    }

    /** A revocation is final, so a chain is not searched for the CA that may have been meant. */
    private static ByteString keyToRevoke(Path file, Passwords passwords) {
        List<Certificate> found = InputFile.read(file, passwords, PkiFile::certificates);
        Certificate authority = found.getFirst();
        if (found.size() > 1 || !authority.isCa() || authority.isDelegated()) {
            throw Failure.usage("--revoke-ca takes a file with one CA's certificate and no other, and " + file
                    + " holds " + found.stream().map(Certificate::subject).toList());
        }
        if (authority.isSelfSigned()) {
            throw Failure.usage(file + " holds a root; expel it with --remove-root");
        }
        return ByteString.copyFrom(authority.publicKey().hash());
    }

    /** A root that is added again keeps its entry. */
    private TrustedRoot.Builder entryFor(Certificate added, TrustList.Builder changed, TrustList current) {
        ByteString der = ByteString.copyFrom(added.der());
        return changed.getRootsBuilderList().stream()
                .filter(entry -> entry.getCertificate().equals(der))
                .findFirst()
                .orElseGet(() -> changed.addRootsBuilder().setCertificate(der).setOrganisation(organisation(current)));
    }

    /** Each is named by its file, or by the hash that {@code trust show} prints, since a lost key has no file. */
    private static <T> List<T> without(
            List<T> entries,
            Function<T, ByteString> encoding,
            List<String> removed,
            String kind,
            Function<Path, byte[]> inFile) {
        Function<T, String> hashOf = entry -> Sha256.hex(encoding.apply(entry).toByteArray());
        Set<String> hashes = new HashSet<>();
        for (String name : removed) {
            String hex = name.replace(":", "").strip().toLowerCase(Locale.ROOT);
            String hash = hex.matches("[0-9a-f]{64}") ? hex : Sha256.hex(inFile.apply(Path.of(name)));
            if (entries.stream().map(hashOf).noneMatch(hash::equals)) {
                throw Failure.usage(name + " is no " + kind + " of the trust list; `pqtrust trust show` lists them");
            }
            hashes.add(hash);
        }
        return entries.stream()
                .filter(entry -> !hashes.contains(hashOf.apply(entry)))
                .toList();
    }

    private String organisation(TrustList list) {
        if (organisation != null) {
            return organisation;
        }
        List<String> known = list.getRootsList().stream()
                .map(TrustedRoot::getOrganisation)
                .distinct()
                .toList();
        if (known.size() != 1) {
            throw Failure.usage("say with --organisation which Fabric organisation (MSP id) runs the root");
        }
        return known.getFirst();
    }
}

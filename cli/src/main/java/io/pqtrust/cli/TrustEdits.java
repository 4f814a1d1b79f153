package io.pqtrust.cli;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.api.record.v1.TrustedRoot;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Name;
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

    @Option(names = "--add-root", paramLabel = "FILE", description = "Admit this root certificate.")
    @Nullable
    Path root;

    @Option(
            names = "--organisation",
            paramLabel = "MSP",
            description = "The organisation that runs it; needed unless the list has just one.")
    @Nullable
    String organisation;

    @Option(
            names = "--permitted-name",
            paramLabel = "DN",
            description = "Confine it to subjects within this name. Repeatable.")
    List<Name> names = List.of();

    @Option(names = "--offline", description = "It is kept offline, so expect no heartbeats from it.")
    boolean offline;

    @Option(names = "--add-governor", paramLabel = "FILE", description = "Add a member's public key. Repeatable.")
    List<Path> governors = List.of();

    @Option(
            names = "--remove-root",
            paramLabel = "FILE|SHA256",
            description = "Expel a root, and so all its users. Repeatable.")
    List<String> expelled = List.of();

    @Option(
            names = "--remove-governor",
            paramLabel = "FILE|SHA256",
            description = "Remove a member's public key. Repeatable.")
    List<String> dismissed = List.of();

    @Option(names = "--threshold", paramLabel = "N", description = "How many governance keys must sign a change.")
    @Nullable
    Integer threshold;

    TrustList applyTo(TrustList current) {
        TrustList list = current.toBuilder()
                .clearRoots()
                .addAllRoots(without(
                        current.getRootsList(),
                        TrustedRoot::getCertificate,
                        expelled,
                        "root",
                        file -> file.chain().getLast().der()))
                .clearGovernanceKeys()
                .addAllGovernanceKeys(without(
                        current.getGovernanceKeysList(),
                        key -> key,
                        dismissed,
                        "governance key",
                        file -> file.publicKeys().getFirst().encoded()))
                .build();
        TrustList.Builder changed = list.toBuilder().setPolicy(policy.applyTo(list.getPolicy()));
        if (root != null) {
            ByteString der = ByteString.copyFrom(
                    InputFile.read(root, PkiFile::chain).getLast().der());
            TrustedRoot.Builder added = TrustedRoot.newBuilder()
                    .setCertificate(der)
                    .setOrganisation(organisation(current))
                    .setOffline(offline);
            names.forEach(name -> added.addNames(ByteString.copyFrom(name.der())));
            changed.clearRoots()
                    .addAllRoots(list.getRootsList().stream()
                            .filter(other -> !other.getCertificate().equals(der))
                            .toList())
                    .addRoots(added);
        } else if (organisation != null || !names.isEmpty() || offline) {
            throw Failure.usage("--organisation, --permitted-name and --offline go with --add-root");
        }
        Stream<ByteString> added = governors.stream()
                .map(file -> ByteString.copyFrom(
                        InputFile.read(file, PkiFile::publicKeys).getFirst().encoded()));
        changed.clearGovernanceKeys()
                .addAllGovernanceKeys(Stream.concat(list.getGovernanceKeysList().stream(), added)
                        .distinct()
                        .toList());
        Optional.ofNullable(threshold).ifPresent(changed::setThreshold);
        return changed.build();
    }

    /** Each is named by its file, or by the hash that {@code trust show} prints, since a lost key has no file. */
    private static <T> List<T> without(
            List<T> entries,
            Function<T, ByteString> encoding,
            List<String> removed,
            String kind,
            Function<PkiFile, byte[]> inFile) {
        Function<T, String> hashOf = entry -> Sha256.hex(encoding.apply(entry).toByteArray());
        Set<String> hashes = new HashSet<>();
        for (String name : removed) {
            String hex = name.replace(":", "").strip().toLowerCase(Locale.ROOT);
            String hash = hex.matches("[0-9a-f]{64}") ? hex : Sha256.hex(InputFile.read(Path.of(name), inFile));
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

package io.pqtrust.cli;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.api.record.v1.TrustedRoot;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.PkiFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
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

    @Option(names = "--name", paramLabel = "DN", description = "Confine it to subjects within this name. Repeatable.")
    List<Name> names = List.of();

    @Option(names = "--add-governor", paramLabel = "FILE", description = "Add a member's public key. Repeatable.")
    List<Path> governors = List.of();

    @Option(names = "--threshold", paramLabel = "N", description = "How many governance keys must sign a change.")
    @Nullable
    Integer threshold;

    TrustList applyTo(TrustList list) {
        TrustList.Builder changed = list.toBuilder().setPolicy(policy.applyTo(list.getPolicy()));
        if (root != null) {
            ByteString der = ByteString.copyFrom(
                    InputFile.read(root, PkiFile::chain).getLast().der());
            TrustedRoot.Builder added =
                    TrustedRoot.newBuilder().setCertificate(der).setOrganisation(organisation(list));
            names.forEach(name -> added.addNames(ByteString.copyFrom(name.der())));
            changed.clearRoots()
                    .addAllRoots(list.getRootsList().stream()
                            .filter(other -> !other.getCertificate().equals(der))
                            .toList())
                    .addRoots(added);
        } else if (organisation != null || !names.isEmpty()) {
            throw Failure.usage("--organisation and --name go with --add-root");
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

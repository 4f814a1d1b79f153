package io.pqtrust.cli.trust;

import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.LabelledLines;
import io.pqtrust.cli.issuer.PolicyOptions;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.x509.NamePatterns;
import java.util.HexFormat;
import java.util.List;

/** Shows a trust list, in enough detail for a member to decide whether to sign it. */
final class TrustListText {
    private TrustListText() {}

    static Fields fields(Consortium list) {
        List<Fields> roots = list.trust().roots().stream()
                .map(root -> Fields.of("subject", root.certificate().subject())
                        .and("sha256", Sha256.hex(root.certificate().der()))
                        .and("organisation", root.organisation())
                        .and("names", root.names())
                        .and("addresses", root.addresses().map(NamePatterns::texts))
                        .and("offline", root.offline()))
                .toList();
        return Fields.of("consortium", list.id())
                .and("sequence", list.sequence())
                .and("policy", list.list().getPolicy())
                .and("roots", roots)
                .and("revokedCaKeys", revokedKeys(list))
                .and("governanceKeys", keyHashes(list))
                .and("threshold", list.list().getThreshold());
    }

    static LabelledLines lines(Consortium list) {
        LabelledLines lines = new LabelledLines("Trust list " + list.sequence() + " of " + list.id())
                .add("admits", PolicyOptions.describe(list.list().getPolicy()));
        for (Trust.Root root : list.trust().roots()) {
            lines.add("root", root.certificate().subject() + (root.offline() ? " (offline)" : ""))
                    .add("", "SHA-256 " + Sha256.hex(root.certificate().der()))
                    .add(
                            "",
                            "run by " + root.organisation() + ", for "
                                    + (root.names().isEmpty() ? "every name" : root.names()))
                    .add("", "and for " + addresses(root));
        }
        revokedKeys(list).forEach(hash -> lines.add("revoked CA", "key SHA-256 " + hash));
        lines.add("governed by", list.list().getThreshold() + " of these keys");
        keyHashes(list).forEach(hash -> lines.add("", "SHA-256 " + hash));
        return lines;
    }

    private static String addresses(Trust.Root root) {
        return root.addresses()
                .map(patterns -> patterns.texts().isEmpty() ? "no host or address" : patterns.toString())
                .orElse("every host and address, any member's included");
    }

    private static List<String> revokedKeys(Consortium list) {
        return list.list().getRevokedCaKeysList().stream()
                .map(hash -> HexFormat.of().formatHex(hash.toByteArray()))
                .toList();
    }

    private static List<String> keyHashes(Consortium list) {
        return list.list().getGovernanceKeysList().stream()
                .map(key -> Sha256.hex(key.toByteArray()))
                .toList();
    }
}

package io.pqtrust.pki.vault;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Transcript;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;

/** A vault record's id: 8 random bytes and 8 that tie it to its owner's user id, printed as lower-case hex. */
public record VaultId(String hex) {
    private static final int HALF = 8;

    public VaultId {
        Arguments.required(hex, "hex");
        if (!hex.matches("[0-9a-f]{32}")) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "\"" + hex + "\" is not a vault record's id, which has 32 hex digits");
        }
    }

    public static VaultId random(UUID owner) {
        Arguments.required(owner, "owner");
        return of(HexFormat.of().formatHex(Randomness.bytes(HALF)), owner);
    }

    /** No user chooses a user id, so 64 bits keep one from passing a record off under another's id. */
    public boolean belongsTo(UUID owner) {
        return equals(of(hex.substring(0, 2 * HALF), owner));
    }

    private static VaultId of(String salt, UUID owner) {
        byte[] tie = Transcript.of("vault id").add(salt).add(owner.toString()).hash();
        return new VaultId(salt + HexFormat.of().formatHex(tie, 0, HALF));
    }

    public static VaultId parse(String text) {
        Arguments.required(text, "text");
        return new VaultId(text.strip().toLowerCase(Locale.ROOT));
    }

    @Override
    public String toString() {
        return hex;
    }
}

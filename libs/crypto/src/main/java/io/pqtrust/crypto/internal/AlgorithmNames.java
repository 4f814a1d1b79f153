package io.pqtrust.crypto.internal;

import io.pqtrust.crypto.Algorithm;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Compares the names of algorithms as people type them. */
public final class AlgorithmNames {
    private static final int SUGGESTIONS = 4;
    private static final int LONGEST_ECHO = 64;

    private AlgorithmNames() {}

    /** Drops case, punctuation, and the prefixes of ASN.1 modules. */
    public static String fold(String name) {
        String lower = name.strip().toLowerCase(Locale.ROOT);
        int start = lower.startsWith("id-alg-") ? 7 : lower.startsWith("id-") || lower.startsWith("id_") ? 3 : 0;
        var folded = new StringBuilder();
        for (int i = start; i < lower.length(); i++) {
            char c = lower.charAt(i);
            if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
                folded.append(c);
            }
        }
        return folded.toString();
    }

    public static boolean matches(Algorithm algorithm, String folded) {
        for (String alias : algorithm.aliases()) {
            if (fold(alias).equals(folded)) {
                return true;
            }
        }
        return fold(algorithm.name()).equals(folded);
    }

    /** A few rows whose names start with, contain or nearly are the given one, the closest first. */
    static List<Algorithm> nearest(String name, List<Algorithm> rows) {
        String wanted = fold(echo(name));
        int tolerance = Math.max(1, wanted.length() / 3);
        Map<Algorithm, Integer> distances = new HashMap<>();
        for (Algorithm row : rows) {
            distances.put(row, distance(wanted, fold(row.name())));
            row.aliases().forEach(alias -> distances.merge(row, distance(wanted, fold(alias)), Math::min));
        }
        int best = distances.values().stream().min(Comparator.naturalOrder()).orElseThrow();
        return rows.stream()
                .filter(row -> !wanted.isEmpty() && best <= tolerance && distances.getOrDefault(row, -1) == best)
                .limit(SUGGESTIONS)
                .toList();
    }

    /** The name as it can be shown in one line of a terminal or a log. */
    static String echo(String name) {
        String cut = name.length() > LONGEST_ECHO ? name.substring(0, LONGEST_ECHO) + "..." : name;
        return cut.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?");
    }

    private static int distance(String typed, String known) {
        if (known.startsWith(typed)) {
            return 0;
        }
        if (typed.length() > 2 && known.contains(typed)) {
            return 1;
        }
        int[] edits = new int[known.length() + 1];
        Arrays.setAll(edits, j -> j);
        for (int i = 1; i <= typed.length(); i++) {
            int diagonal = edits[0];
            edits[0] = i;
            for (int j = 1; j <= known.length(); j++) {
                int replaced = diagonal + (typed.charAt(i - 1) == known.charAt(j - 1) ? 0 : 1);
                diagonal = edits[j];
                edits[j] = Math.min(replaced, Math.min(edits[j], edits[j - 1]) + 1);
            }
        }
        return edits[known.length()];
    }
}

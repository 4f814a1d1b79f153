package io.pqtrust.lab.peers;

import com.google.errorprone.annotations.FormatMethod;
import io.pqtrust.cli.command.Fields;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The outcome of one comparison.
 *
 * @param notInstalled the programs that each absent peer needs
 */
record ComparisonResult(Plan plan, Map<String, Score> scores, Map<String, List<String>> notInstalled) {
    static final String OURS = "pqtrust";

    Optional<String> fastestPeer() {
        return plan.peers().stream()
                .map(ClassicalCa::label)
                .filter(scores::containsKey)
                .max(Comparator.comparingDouble(name -> score(name).perSecond()));
    }

    Fields fields() {
        var fields = new Fields();
        fields.and("perSecond", each(Score::perSecond));
        fields.and("p50Ms", each(Score::p50Ms));
        fields.and("p99Ms", each(Score::p99Ms));
        fastestPeer().ifPresent(peer -> {
            fields.and("fastestPeer", peer);
            fields.and("ratioToFastestPeer", each(score -> ratio(score, peer)));
        });
        fields.and("perSecondWithBacklog", each(Score::perSecondWithBacklog));
        fields.and("cpuMsPerCertificate", each(score -> object(score.cpuMsPerCertificate())));
        fields.and("rounds", each(Score::rounds));
        fields.and("certificatesChecked", each(Score::certificates));
        fields.and("setup", each(Score::setup));
        fields.and("notInstalled", List.copyOf(notInstalled.keySet()));
        fields.and("clients", plan.clients());
        fields.and("roundSeconds", plan.round().toSeconds());
        fields.and("processors", Runtime.getRuntime().availableProcessors());
        return fields;
    }

    String text() {
        var text = new StringBuilder(line(
                "Certificates a second from %d clients on %d processors: the median of %d rounds of %d s%n",
                plan.clients(),
                Runtime.getRuntime().availableProcessors(),
                plan.rounds(),
                plan.round().toSeconds()));
        text.append(line(
                "%-20s %8s %7s %8s %8s %13s  %s", "", "rate", "ratio", "p50 ms", "p99 ms", "with backlog", "set-up"));
        scores.forEach((name, score) -> text.append(line(
                "%-20s %8.0f %7s %8.1f %8.1f %13.0f  %s",
                name,
                score.perSecond(),
                fastestPeer()
                        .map(peer -> String.format(Locale.ROOT, "%.2f", ratio(score, peer)))
                        .orElse("-"),
                score.p50Ms(),
                score.p99Ms(),
                score.perSecondWithBacklog(),
                score.setup())));
        notInstalled.forEach((name, programs) ->
                text.append(line("%-20s not installed: found no %s", name, String.join(" or ", programs))));
        text.append(line("%nProcessor time for each certificate, in ms"));
        scores.forEach((name, score) -> text.append(line(
                "%-20s %s",
                name,
                score.cpuMsPerCertificate().entrySet().stream()
                        .map(time -> String.format(Locale.ROOT, "%s %.2f", time.getKey(), time.getValue()))
                        .collect(Collectors.joining(", ")))));
        fastestPeer().ifPresent(peer -> text.append(line("%nRatios are to %s, the fastest peer in this run.", peer)));
        return text.toString().stripTrailing();
    }

    private double ratio(Score score, String peer) {
        return Score.rounded(score.perSecond() / score(peer).perSecond());
    }

    private Score score(String name) {
        return Objects.requireNonNull(scores.get(name));
    }

    private Fields each(Function<Score, Object> figure) {
        var figures = new Fields();
        scores.forEach((name, score) -> figures.and(name, figure.apply(score)));
        return figures;
    }

    @FormatMethod
    private static String line(String format, Object... values) {
        return String.format(Locale.ROOT, format, values) + System.lineSeparator();
    }

    private static Fields object(Map<String, Double> values) {
        var fields = new Fields();
        values.forEach(fields::and);
        return fields;
    }
}

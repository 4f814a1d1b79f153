package io.pqtrust.loadtest;

import io.pqtrust.devstack.RunningStack;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What ca-service and kex-service have counted of their requests: operations with keys, and bytes. */
record ServiceMetrics(Map<Series, Double> values) {
    private static final String KEY_OPERATIONS = "pqtrust_crypto_duration_seconds";
    private static final String SIZES = "pqtrust_request_size_bytes";
    private static final Pattern LINE = Pattern.compile("^(\\w+)\\{(.*)} (\\S+)$", Pattern.MULTILINE);
    private static final Pattern LABEL = Pattern.compile("(\\w+)=\"([^\"]*)\"");

    /** The requests that each step makes. */
    private static final Map<String, Set<String>> REQUESTS = Map.of(
            "issue", Set.of("IssueCertificate"),
            "login", Set.of("CreateLogin", "AnswerLogin"),
            "introspect", Set.of("IntrospectToken"),
            "send", Set.of("GetUser", "CreateExchange", "GetExchange"),
            "receive", Set.of("ReceiveExchange", "ConfirmExchange"));

    record Series(String name, Map<String, String> labels) {
        String label(String label) {
            return labels.getOrDefault(label, "");
        }
    }

    static ServiceMetrics scrape(RunningStack stack) throws IOException {
        var text = new StringBuilder();
        for (String service : List.of("CA", "KEX")) {
            URI uri = URI.create(stack.setting("PQTRUST_" + service + "_METRICS_URL") + "?includedNames="
                    + KEY_OPERATIONS + "," + SIZES);
            try (InputStream in = uri.toURL().openStream()) {
                text.append(new String(in.readAllBytes(), StandardCharsets.UTF_8));
            }
        }
        return parse(text.toString());
    }

    static ServiceMetrics parse(String text) {
        return new ServiceMetrics(LINE.matcher(text)
                .results()
                .collect(Collectors.toMap(
                        line -> new Series(
                                line.group(1),
                                LABEL.matcher(line.group(2))
                                        .results()
                                        .collect(Collectors.toMap(label -> label.group(1), label -> label.group(2)))),
                        line -> Double.parseDouble(line.group(3)),
                        Double::sum)));
    }

    ServiceMetrics since(ServiceMetrics earlier) {
        Map<Series, Double> increase = new HashMap<>(values);
        increase.replaceAll((series, value) -> value - earlier.values.getOrDefault(series, 0.0));
        return new ServiceMetrics(increase);
    }

    double bytes(Step step) {
        return values.entrySet().stream()
                .filter(entry -> entry.getKey().name().equals(SIZES + "_sum")
                        && makes(step, entry.getKey().label("operation")))
                .mapToDouble(Map.Entry::getValue)
                .sum();
    }

    List<KeyUse> keyUses(Step step) {
        return values.entrySet().stream()
                .filter(entry -> entry.getKey().name().equals(KEY_OPERATIONS + "_count")
                        && makes(step, entry.getKey().label("request"))
                        && entry.getValue() > 0)
                .map(entry -> keyUse(entry.getKey(), entry.getValue()))
                .toList();
    }

    private static boolean makes(Step step, String request) {
        return REQUESTS.getOrDefault(step.operation(), Set.of()).contains(request);
    }

    private KeyUse keyUse(Series counted, double count) {
        double total = values.getOrDefault(new Series(KEY_OPERATIONS + "_sum", counted.labels()), 0.0);
        NavigableMap<Double, Double> buckets = new TreeMap<>(Map.of(0.0, 0.0));
        values.forEach((series, value) -> {
            if (series.name().equals(KEY_OPERATIONS + "_bucket")
                    && series.labels().entrySet().containsAll(counted.labels().entrySet())) {
                buckets.put(Double.parseDouble(series.label("le").replace("Inf", "Infinity")), value);
            }
        });
        // Times have a floor and a long tail, so their median is not above their mean. That corrects the estimate
        // where they crowd at the bottom of one bucket.
        return new KeyUse(
                counted.label("algorithm"), count, 1e6 * total, 1e6 * Math.min(median(buckets, count), total / count));
    }

    /** Interpolates between cumulative buckets, as Prometheus does. */
    private static double median(NavigableMap<Double, Double> buckets, double count) {
        Map.Entry<Double, Double> below = buckets.firstEntry();
        for (Map.Entry<Double, Double> bucket : buckets.entrySet()) {
            if (bucket.getValue() >= count / 2) {
                double part = (count / 2 - below.getValue()) / (bucket.getValue() - below.getValue());
                return below.getKey() + part * (bucket.getKey() - below.getKey());
            }
            below = bucket;
        }
        return below.getKey();
    }
}

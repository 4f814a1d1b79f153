package io.pqtrust.compatibility;

import io.pqtrust.client.Service;
import io.pqtrust.devstack.RunningStack;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** The metrics that the running services give to Prometheus, with their types and labels. */
final class MetricListing {
    private static final Pattern TYPE = Pattern.compile("(?m)^# TYPE (pqtrust_\\w+) (\\w+)$");
    private static final Pattern LABEL = Pattern.compile("(\\w+)=\"(?:[^\"\\\\]|\\\\.)*+\"");

    private MetricListing() {}

    static Listing scrape(RunningStack stack) throws IOException {
        var listing = new Listing();
        for (Service service : Service.values()) {
            URI url = URI.create(stack.setting("PQTRUST_" + service.name() + "_METRICS_URL"));
            try (InputStream body = url.toURL().openStream()) {
                add(new String(body.readAllBytes(), StandardCharsets.UTF_8), listing);
            }
        }
        return listing;
    }

    static void add(String exposition, Listing listing) {
        TYPE.matcher(exposition).results().forEach(metric -> {
            String name = metric.group(1);
            listing.offer("a " + metric.group(2) + " is named " + name);
            exposition
                    .lines()
                    .filter(line -> line.startsWith(name + "{") || line.startsWith(name + "_count{"))
                    .flatMap(line -> LABEL.matcher(line).results())
                    .forEach(label -> listing.offer(name + " has the label " + label.group(1)));
        });
    }
}

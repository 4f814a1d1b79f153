package io.pqtrust.loadtest;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.KeyOperation;
import io.pqtrust.devstack.RunningStack;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The time that this client and a stack's three services have spent in operations with keys. */
final class CryptoClock implements KeyOperation.Interceptor, AutoCloseable {
    private static final String METRIC = "pqtrust_crypto_duration_seconds_sum";

    private final LongAdder clientNanos = new LongAdder();
    private final HttpClient http = HttpClient.newHttpClient();
    private final List<HttpRequest> scrapes;

    CryptoClock(RunningStack stack) {
        scrapes = Stream.of("CA", "KEX", "LEDGER")
                .map(service -> stack.setting("PQTRUST_" + service + "_METRICS_URL"))
                .map(url -> HttpRequest.newBuilder(URI.create(url + "?includedNames=pqtrust_crypto_duration_seconds"))
                        .build())
                .toList();
        KeyOperation.addInterceptor(this);
    }

    double milliseconds() {
        return clientNanos.sum() / 1e6
                + 1e3 * scrapes.stream().mapToDouble(this::seconds).sum();
    }

    /** An {@code Alt-} key's halves are timed too, so the pair itself is left out, here and in {@link #around}. */
    private double seconds(HttpRequest scrape) {
        try (Stream<String> lines =
                http.send(scrape, HttpResponse.BodyHandlers.ofLines()).body()) {
            return lines.filter(line -> line.startsWith(METRIC) && !line.contains("algorithm=\"Alt-"))
                    .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                    .sum();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + scrape.uri(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    @Override
    public <T> T around(Algorithm algorithm, KeyOperation operation, Supplier<T> work) {
        long start = System.nanoTime();
        T result = work.get();
        if (!algorithm.name().startsWith("Alt-")) {
            clientNanos.add(System.nanoTime() - start);
        }
        return result;
    }

    @Override
    public void close() {
        KeyOperation.removeInterceptor(this);
        http.close();
    }
}

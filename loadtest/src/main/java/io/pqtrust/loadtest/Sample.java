package io.pqtrust.loadtest;

import java.util.List;
import java.util.stream.DoubleStream;

/** Measurements of one quantity. The percentiles of none are NaN. */
record Sample(List<Double> values) {

    Sample {
        values = values.stream().sorted().toList();
    }

    static Sample of(DoubleStream values) {
        return new Sample(values.boxed().toList());
    }

    /** By nearest rank. */
    double percentile(int percent) {
        return values.isEmpty() ? Double.NaN : values.get(Math.ceilDiv(values.size() * percent, 100) - 1);
    }

    double median() {
        return percentile(50);
    }

    double sum() {
        return values.stream().mapToDouble(Double::doubleValue).sum();
    }

    int size() {
        return values.size();
    }
}

package io.pqtrust.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Scripts and dashboards that were written for a release still find their {@code --json} fields and metrics. */
class OutputsIT {
    @Test
    void the_documented_fields_and_metrics_are_still_there() throws IOException {
        Outputs today = Outputs.observe();

        for (Release release : Release.all()) {
            assertThat(Listing.read(release.jsonFields()).brokenBy(today.jsonFields()))
                    .as("the --json fields of %s", release)
                    .isEmpty();
            assertThat(Listing.read(release.metrics()).brokenBy(today.metrics()))
                    .as("the metrics of %s", release)
                    .isEmpty();
        }
    }
}

package io.pqtrust.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Programs and scripts that were written for a release still work. OpenAPI needs services, so {@link DataSetIT} has it. */
@ParameterizedClass(name = "{0}")
@MethodSource("io.pqtrust.compatibility.Release#all")
class InterfacesIT {
    private final Release release;

    InterfacesIT(Release release) {
        this.release = release;
    }

    @Test
    void the_protobuf_has_only_grown() {
        assertThat(Tools.protobufBreaks(release, Release.CHECKOUT)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void what_the_release_offered_is_still_there(Surface surface) throws IOException {
        assertThat(Listing.read(release.listing(surface)).brokenBy(surface.today()))
                .isEmpty();
    }
}

package io.pqtrust.compatibility;

import java.io.IOException;

/** The interfaces that are recorded as a {@link Listing}. */
enum Surface {
    ROUTES,
    JAVA,
    COMMANDS,
    MIGRATIONS;

    Listing today() throws IOException {
        return switch (this) {
            case ROUTES -> RouteListing.today();
            case JAVA -> JavaListing.today();
            case COMMANDS -> CommandListing.today();
            case MIGRATIONS -> MigrationListing.of(Release.CHECKOUT);
        };
    }

    /** The part of today's interface that a release promises to keep. */
    Listing promised(Manual manual) throws IOException {
        return this == JAVA ? JavaListing.documented(today(), manual) : today();
    }
}

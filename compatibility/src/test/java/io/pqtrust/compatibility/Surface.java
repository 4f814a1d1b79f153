package io.pqtrust.compatibility;

import java.io.IOException;

/** The interfaces that are recorded as a {@link Listing}. */
enum Surface {
    ROUTES,
    JAVA,
    COMMANDS,
    SETTINGS,
    MIGRATIONS;

    Listing today() throws IOException {
        return switch (this) {
            case ROUTES -> RouteListing.today();
            case JAVA -> JavaListing.today();
            case COMMANDS -> CommandListing.today();
            case SETTINGS -> SettingListing.today();
            case MIGRATIONS -> MigrationListing.of(Release.CHECKOUT);
        };
    }

    /** The part of today's interface that a release promises to keep. */
    Listing promised(Manual manual) throws IOException {
        return switch (this) {
            case JAVA -> JavaListing.documented(today(), manual);
            case SETTINGS -> manual.shown(today());
            case ROUTES, COMMANDS, MIGRATIONS -> today();
        };
    }
}

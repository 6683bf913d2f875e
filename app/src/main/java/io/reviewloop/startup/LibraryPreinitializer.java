package io.reviewloop.startup;

import org.flywaydb.core.Flyway;
import org.springframework.boot.autoconfigure.preinitialize.BackgroundPreinitializer;

/** Has Spring Boot's background thread load what the main thread would later wait for. It runs once in a process. */
final class LibraryPreinitializer implements BackgroundPreinitializer {
    @Override
    public void preinitialize() {
        // This loads Flyway's plugins.
        Flyway.configure().load();
    }
}

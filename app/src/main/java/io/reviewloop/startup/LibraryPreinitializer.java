package io.reviewloop.startup;

import java.security.NoSuchAlgorithmException;
import javax.net.ssl.SSLContext;
import org.flywaydb.core.Flyway;
import org.springframework.boot.autoconfigure.preinitialize.BackgroundPreinitializer;
import org.springframework.jdbc.support.SQLErrorCodesFactory;

/** Has Spring Boot's background thread load what the main thread would later wait for. It runs once in a process. */
final class LibraryPreinitializer implements BackgroundPreinitializer {
    @Override
    public void preinitialize() throws NoSuchAlgorithmException {
        // The trusted certificates, Flyway's plugins, and the XML file that Spring Session reads.
        SSLContext.getDefault();
        Flyway.configure().load();
        SQLErrorCodesFactory.getInstance();
    }
}

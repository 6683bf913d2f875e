package io.reviewloop.platform;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Maintains the file from which the command line reads this service's address, whichever port it chose. */
@Component
record AddressFile(DataFolder folder, Environment environment) {
    /** Runs before the ready event, so that the file exists by the time the startup message is logged. */
    @EventListener(ApplicationStartedEvent.class)
    void write() throws IOException {
        // Never the public URL, which may lead through a proxy or to another node.
        String address = ListenAddress.withoutPort(environment, "127.0.0.1")
                + ListenAddress.port(environment)
                + environment.getProperty("server.servlet.context-path", "");
        Path temporaryFile = Files.writeString(folder.path().resolve("address.new"), address + "\n");
        Files.move(temporaryFile, file(), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Deletes the file, so that the API token is not sent to the next program on this port. */
    @EventListener(ContextClosedEvent.class)
    void delete() throws IOException {
        Files.deleteIfExists(file());
    }

    private Path file() {
        return folder.path().resolve(DataFolder.ADDRESS_FILE);
    }
}

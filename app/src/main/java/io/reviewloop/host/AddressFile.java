package io.reviewloop.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Keeps the file that leads the command line to this service, whatever port it chose. */
@Component
record AddressFile(DataFolder folder, Environment environment) {
    /** Ahead of the ready event, so that whoever has read the greeting finds the file. */
    @EventListener(ApplicationStartedEvent.class)
    void publish() throws IOException {
        Path draft = Files.writeString(folder.path().resolve("address.new"), address() + "\n");
        Files.move(draft, file(), StandardCopyOption.ATOMIC_MOVE);
    }

    /** The next program on this port must not be sent our token. */
    @EventListener(ContextClosedEvent.class)
    void withdraw() throws IOException {
        Files.deleteIfExists(file());
    }

    private Path file() {
        return folder.path().resolve(DataFolder.ADDRESS);
    }

    /** Never the public URL, which may lead through a proxy or to another node. */
    private String address() {
        return OwnAddress.of(environment, "127.0.0.1") + environment.getProperty("server.servlet.context-path", "");
    }
}

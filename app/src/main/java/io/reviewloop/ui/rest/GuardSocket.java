package io.reviewloop.ui.rest;

import io.reviewloop.platform.DataFolder;
import jakarta.annotation.PreDestroy;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.catalina.connector.Connector;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.tomcat.TomcatWebServer;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/**
 * Also serves the API on a Unix socket in the data folder, for the plugin's guard hook. A shell script cannot test the
 * folder's lock, so over TCP it could send the token to a program that took the port of a killed service.
 */
@Component
record GuardSocket(DataFolder folder) {
    /** templates/plugin/guard-hook.sh has this name too. */
    private static final String FILE = "guard.sock";

    private static final Logger log = LoggerFactory.getLogger(GuardSocket.class);

    /** Only the service's own user can connect to the socket. Tomcat gives its requests the port 0. */
    static boolean received(HttpServletRequest request) {
        return request.getLocalPort() == 0;
    }

    @EventListener
    void open(WebServerInitializedEvent event) {
        Path socket = folder.path().resolve(FILE);
        if (event.getApplicationContext().getServerNamespace() != null
                || !(event.getWebServer() instanceof TomcatWebServer server)
                || !socket.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            return;
        }
        try {
            requireUsable(socket);
        } catch (IOException e) {
            log.debug("{} cannot be opened, so the guard hook starts Java for each call.", socket, e);
            return;
        }
        var connector = new Connector();
        connector.setProperty("unixDomainSocketPath", socket.toString());
        connector.setProperty("unixDomainSocketPathPermissions", "rw-------");
        connector.setProperty("minSpareThreads", "1");
        server.getTomcat().getService().addConnector(connector);
    }

    /** Some programs that copy folders fail on a socket. Tomcat needs the file until it has stopped, and leaves it. */
    @PreDestroy
    void delete() throws IOException {
        Files.deleteIfExists(folder.path().resolve(FILE));
    }

    /**
     * Removes the socket of a killed service, and tries the path. It may be too long, or on a file system that has no
     * sockets, which Tomcat would report as an error.
     */
    private static void requireUsable(Path socket) throws IOException {
        Files.deleteIfExists(socket);
        try (var trial = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            trial.bind(UnixDomainSocketAddress.of(socket));
        }
        Files.delete(socket);
    }
}

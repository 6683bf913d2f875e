package io.reviewloop.workspace.network;

import io.reviewloop.platform.http.AllowedHost;
import io.reviewloop.platform.http.ProxyEnvironment;
import java.util.Optional;

/** Where a confined process asks to connect. The host has only characters that are valid in a name or address. */
record NetworkDestination(String host, int port) {
    static Optional<NetworkDestination> parse(String authority, int defaultPort) {
        return AllowedHost.parse(authority)
                .filter(parsed -> !parsed.isWildcard())
                .map(parsed ->
                        new NetworkDestination(parsed.host(), parsed.port() == null ? defaultPort : parsed.port()));
    }

    boolean isLoopback() {
        return ProxyEnvironment.isLoopback(host);
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}

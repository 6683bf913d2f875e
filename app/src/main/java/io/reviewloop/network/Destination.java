package io.reviewloop.network;

import io.reviewloop.model.AllowedHost;
import io.reviewloop.model.Proxies;
import java.util.Optional;

/** Where a confined process asks to connect. The host has only the characters of a name or an address. */
record Destination(String host, int port) {
    static Optional<Destination> parse(String authority, int usualPort) {
        return AllowedHost.parse(authority)
                .filter(parsed -> !parsed.isWildcard())
                .map(parsed -> new Destination(parsed.host(), parsed.port() == null ? usualPort : parsed.port()));
    }

    boolean isLoopback() {
        return Proxies.isLoopback(host);
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}

package io.reviewloop.workspace.network;

import io.reviewloop.platform.http.ProxyEnvironment;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Applies a network policy to a destination, and chooses a direct connection or the upstream (company) proxy. */
record ConnectionRouter(NetworkPolicy policy, ProxyEnvironment proxies, Resolver resolver) {
    interface Resolver {
        /** Empty if the name is unknown. */
        List<InetAddress> addressesOf(String host);
    }

    sealed interface Route {
        /** Connect to exactly these addresses. A second lookup could return addresses that were not checked. */
        record Direct(List<InetAddress> addresses) implements Route {}

        record ThroughProxy(ProxyEnvironment.Server proxy, NetworkDestination target) implements Route {}

        record Denied() implements Route {}
    }

    static List<InetAddress> lookUp(String host) {
        try {
            return List.of(InetAddress.getAllByName(host));
        } catch (UnknownHostException unknown) {
            return List.of();
        }
    }

    static List<InetAddress> ownAddresses() throws SocketException {
        return NetworkInterface.networkInterfaces()
                .flatMap(NetworkInterface::inetAddresses)
                .toList();
    }

    Route routeTo(NetworkDestination destination, boolean tunnel, List<InetAddress> ownAddresses) {
        NetworkPolicy.AllowedAddresses allowed = policy.accessTo(destination);
        // With a tunnel to the upstream proxy itself, a process could ask that proxy for any address.
        if (allowed == NetworkPolicy.AllowedAddresses.NONE || upstreamProxies().contains(destination)) {
            return new Route.Denied();
        }
        Optional<ProxyEnvironment.Server> proxy = proxies.serverFor(tunnel, destination.host(), destination.port());
        if (proxy.isPresent() && allowed == NetworkPolicy.AllowedAddresses.ANY_ADDRESS) {
            return new Route.ThroughProxy(proxy.get(), destination);
        }
        List<InetAddress> resolved = resolver.addressesOf(destination.host());
        if (resolved.isEmpty() && proxy.isEmpty()) {
            return new Route.Direct(List.of());
        }
        List<InetAddress> permitted = policy.permitted(destination, resolved, ownAddresses);
        if (permitted.isEmpty()) {
            return new Route.Denied();
        }
        // The proxy is given the checked address, since its own lookup of the name could lead anywhere.
        var checked = new NetworkDestination(literal(permitted.get(0)), destination.port());
        return proxy.isPresent() ? new Route.ThroughProxy(proxy.get(), checked) : new Route.Direct(permitted);
    }

    List<NetworkDestination> upstreamProxies() {
        return Stream.of(true, false)
                .flatMap(secure -> proxies.server(secure).stream())
                .flatMap(server -> NetworkDestination.parse(server.toString(), server.port()).stream())
                .distinct()
                .toList();
    }

    private static String literal(InetAddress address) {
        String text = address.getHostAddress();
        return text.contains(":") ? "[" + text + "]" : text;
    }
}

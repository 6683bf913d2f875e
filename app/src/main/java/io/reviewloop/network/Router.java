package io.reviewloop.network;

import io.reviewloop.model.Proxies;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Applies a policy to one destination, and chooses between a direct connection and the company's proxy. */
record Router(NetworkPolicy policy, Proxies proxies, Resolver resolver) {
    interface Resolver {
        /** Empty if the name is unknown. */
        List<InetAddress> addressesOf(String host);
    }

    sealed interface Route {
        /** To be connected to as they are. A second lookup could give other addresses than those that were checked. */
        record Direct(List<InetAddress> addresses) implements Route {}

        record ThroughProxy(Proxies.Server proxy, Destination target) implements Route {}

        record Refused() implements Route {}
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

    Route routeTo(Destination destination, boolean tunnel, List<InetAddress> ownAddresses) {
        NetworkPolicy.Access access = policy.accessTo(destination);
        // Through a tunnel to the company's proxy, a process could ask it for any address.
        if (access == NetworkPolicy.Access.NONE || companyProxies().contains(destination)) {
            return new Route.Refused();
        }
        Optional<Proxies.Server> proxy = proxies.serverFor(tunnel, destination.host(), destination.port());
        if (proxy.isPresent() && access == NetworkPolicy.Access.ANY_ADDRESS) {
            return new Route.ThroughProxy(proxy.get(), destination);
        }
        List<InetAddress> resolved = resolver.addressesOf(destination.host());
        if (resolved.isEmpty() && proxy.isEmpty()) {
            return new Route.Direct(List.of());
        }
        List<InetAddress> permitted = policy.permitted(destination, resolved, ownAddresses);
        if (permitted.isEmpty()) {
            return new Route.Refused();
        }
        // The proxy is given the checked address, since its own lookup of the name could lead anywhere.
        return proxy.isPresent()
                ? new Route.ThroughProxy(proxy.get(), new Destination(literal(permitted.get(0)), destination.port()))
                : new Route.Direct(permitted);
    }

    List<Destination> companyProxies() {
        return Stream.of(true, false)
                .flatMap(secure -> proxies.server(secure).stream())
                .flatMap(server -> Destination.parse(server.toString(), server.port()).stream())
                .distinct()
                .toList();
    }

    private static String literal(InetAddress address) {
        String text = address.getHostAddress();
        return text.contains(":") ? "[" + text + "]" : text;
    }
}

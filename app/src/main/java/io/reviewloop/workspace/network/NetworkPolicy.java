package io.reviewloop.workspace.network;

import io.reviewloop.platform.http.AllowedHost;
import java.net.InetAddress;
import java.util.List;
import java.util.stream.Stream;

/**
 * Decides where a confined process may connect.
 *
 * @param configured the hosts that the operator has listed, or has set up as package mirrors or as the model provider
 * @param registries whether the process may reach the well-known package registries
 * @param internet whether the process may reach every public address
 * @param setting the name of the setting that allows more hosts
 */
public record NetworkPolicy(List<AllowedHost> configured, boolean registries, boolean internet, String setting) {
    enum AllowedAddresses {
        ANY_ADDRESS,
        PUBLIC_ADDRESSES,
        /** The name is not even resolved, because a DNS query can leak data. */
        NONE
    }

    public static NetworkPolicy forBuild(List<AllowedHost> hostsAndMirrors, boolean fork) {
        return new NetworkPolicy(hostsAndMirrors, true, !fork, "reviewloop.verify.hosts");
    }

    public static NetworkPolicy forWorker(List<AllowedHost> hostsAndProviders, boolean fork) {
        return new NetworkPolicy(hostsAndProviders, false, !fork, "reviewloop.worker.hosts");
    }

    AllowedAddresses accessTo(NetworkDestination destination) {
        if (isAmong(configured, destination) || (registries && isAmong(PackageRegistries.HOSTS, destination))) {
            return AllowedAddresses.ANY_ADDRESS;
        }
        return internet ? AllowedAddresses.PUBLIC_ADDRESSES : AllowedAddresses.NONE;
    }

    /** The resolved addresses that may be connected to. The machine's own addresses never count as public. */
    List<InetAddress> permitted(
            NetworkDestination destination, List<InetAddress> resolved, List<InetAddress> ownAddresses) {
        Stream<InetAddress> permitted = switch (accessTo(destination)) {
            case ANY_ADDRESS -> resolved.stream();
            case PUBLIC_ADDRESSES ->
                resolved.stream()
                        .filter(address -> PublicAddresses.isPublic(address) && !ownAddresses.contains(address));
            case NONE -> Stream.empty();
        };
        return permitted.toList();
    }

    private static boolean isAmong(List<AllowedHost> hosts, NetworkDestination destination) {
        return hosts.stream().anyMatch(host -> host.matches(destination.host(), destination.port()));
    }
}

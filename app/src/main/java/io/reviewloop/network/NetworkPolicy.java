package io.reviewloop.network;

import io.reviewloop.model.AllowedHost;
import java.net.InetAddress;
import java.util.List;
import java.util.stream.Stream;

/**
 * Decides where a confined process may connect.
 *
 * @param configured the hosts that the operator has named, or set up as mirrors or as the model provider
 * @param registries whether it reaches the well-known package registries
 * @param internet whether it reaches every public address
 * @param setting the setting that allows more
 */
public record NetworkPolicy(List<AllowedHost> configured, boolean registries, boolean internet, String setting) {
    enum Access {
        ANY_ADDRESS,
        PUBLIC_ADDRESSES,
        /** The name is not even looked up, since a DNS query can carry data. */
        NONE
    }

    public static NetworkPolicy forBuild(List<AllowedHost> hostsAndMirrors, boolean fork) {
        return new NetworkPolicy(hostsAndMirrors, true, !fork, "reviewloop.verify.hosts");
    }

    public static NetworkPolicy forWorker(List<AllowedHost> hostsAndProviders, boolean fork) {
        return new NetworkPolicy(hostsAndProviders, false, !fork, "reviewloop.worker.hosts");
    }

    Access accessTo(Destination destination) {
        if (isAmong(configured, destination) || (registries && isAmong(Registries.HOSTS, destination))) {
            return Access.ANY_ADDRESS;
        }
        return internet ? Access.PUBLIC_ADDRESSES : Access.NONE;
    }

    /** Those of a name's addresses that may be connected to. The machine's own addresses never count as public. */
    List<InetAddress> permitted(Destination destination, List<InetAddress> resolved, List<InetAddress> ownAddresses) {
        Stream<InetAddress> permitted = switch (accessTo(destination)) {
            case ANY_ADDRESS -> resolved.stream();
            case PUBLIC_ADDRESSES ->
                resolved.stream()
                        .filter(address -> PublicAddresses.includes(address) && !ownAddresses.contains(address));
            case NONE -> Stream.empty();
        };
        return permitted.toList();
    }

    private static boolean isAmong(List<AllowedHost> hosts, Destination destination) {
        return hosts.stream().anyMatch(host -> host.matches(destination.host(), destination.port()));
    }
}

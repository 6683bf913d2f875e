package io.reviewloop.workspace.network;

import io.reviewloop.platform.Lists;
import io.reviewloop.platform.http.AllowedHost;
import java.net.InetAddress;
import java.util.List;
import java.util.function.Predicate;

/**
 * Decides where a confined process may connect: to the operator's hosts, mirrors and model provider, and perhaps to the
 * well-known registries or every public address. {@code setting} names the setting that allows more hosts.
 */
public record NetworkPolicy(List<AllowedHost> configured, boolean registries, boolean internet, String setting) {
    /**
     * The well-known package registries are allowed at any address, because a company's DNS may send these names to its
     * own mirror. No entry is a wildcard, because an attacker could own a name that a wildcard matches.
     */
    private static final List<AllowedHost> REGISTRIES =
            Lists.ofWords("""
            registry.npmjs.org registry.npmjs.com registry.yarnpkg.com repo.yarnpkg.com nodejs.org jsr.io npm.jsr.io
            repo.maven.apache.org repo1.maven.org maven.google.com repo.clojars.org
            services.gradle.org downloads.gradle.org plugins.gradle.org plugins-artifacts.gradle.org
            pypi.org pypi.python.org files.pythonhosted.org conda.anaconda.org
            proxy.golang.org sum.golang.org
            crates.io index.crates.io static.crates.io static.rust-lang.org
            rubygems.org index.rubygems.org
            api.nuget.org repo.packagist.org repo.hex.pm dl.google.com pub.dev
            """).stream().map(name -> new AllowedHost(name, 443)).toList();

    enum AllowedAddresses {
        ANY_ADDRESS,
        PUBLIC_ADDRESSES,
        /** The name is not even resolved, because a DNS query can leak data. */
        NONE
    }

    public static NetworkPolicy forBuild(List<AllowedHost> hostsAndMirrors, boolean fork) {
        return new NetworkPolicy(hostsAndMirrors, true, !fork, "reviewloop.verify.hosts");
    }

    public static NetworkPolicy forWorker(List<AllowedHost> hostsAndProviders, boolean onlyThese) {
        return new NetworkPolicy(hostsAndProviders, false, !onlyThese, "reviewloop.worker.hosts");
    }

    AllowedAddresses accessTo(NetworkDestination destination) {
        if (isAmong(configured, destination) || (registries && isAmong(REGISTRIES, destination))) {
            return AllowedAddresses.ANY_ADDRESS;
        }
        return internet ? AllowedAddresses.PUBLIC_ADDRESSES : AllowedAddresses.NONE;
    }

    /** The resolved addresses that may be connected to. The machine's own addresses never count as public. */
    List<InetAddress> permitted(
            NetworkDestination destination, List<InetAddress> resolved, List<InetAddress> ownAddresses) {
        Predicate<InetAddress> isPublic =
                address -> PublicAddresses.isPublic(address) && !ownAddresses.contains(address);
        return switch (accessTo(destination)) {
            case ANY_ADDRESS -> resolved;
            case PUBLIC_ADDRESSES -> resolved.stream().filter(isPublic).toList();
            case NONE -> List.of();
        };
    }

    private static boolean isAmong(List<AllowedHost> hosts, NetworkDestination destination) {
        return hosts.stream().anyMatch(host -> host.matches(destination.host(), destination.port()));
    }
}

package io.reviewloop.workspace.network;

import io.reviewloop.platform.Lists;
import io.reviewloop.platform.http.AllowedHost;
import java.util.List;

/**
 * The well-known package registries. No entry is a wildcard, because an attacker could own a name that a wildcard
 * matches.
 */
final class PackageRegistries {
    /** Allowed at any address, because a company's DNS may send these names to its own mirror. */
    static final List<AllowedHost> HOSTS = overHttps("""
            registry.npmjs.org registry.npmjs.com registry.yarnpkg.com repo.yarnpkg.com nodejs.org jsr.io npm.jsr.io
            repo.maven.apache.org repo1.maven.org maven.google.com repo.clojars.org
            services.gradle.org downloads.gradle.org plugins.gradle.org plugins-artifacts.gradle.org
            pypi.org pypi.python.org files.pythonhosted.org conda.anaconda.org
            proxy.golang.org sum.golang.org
            crates.io index.crates.io static.crates.io static.rust-lang.org
            rubygems.org index.rubygems.org
            api.nuget.org repo.packagist.org repo.hex.pm dl.google.com pub.dev
            """);

    private PackageRegistries() {}

    private static List<AllowedHost> overHttps(String names) {
        return Lists.ofWords(names).stream()
                .map(name -> new AllowedHost(name, 443))
                .toList();
    }
}

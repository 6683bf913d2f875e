package io.reviewloop.workspace.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.platform.http.AllowedHost;
import io.reviewloop.platform.http.ProxyEnvironment;
import io.reviewloop.workspace.network.ConnectionRouter.Route;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the policy as a pure function. No name is looked up, and no packet is sent. */
class NetworkPolicyTest {
    private static final List<AllowedHost> HOSTS =
            AllowedHost.parseAll(List.of("nexus.corp:8081", "Git.Corp", "*.cdn.example"));
    private static final Map<String, NetworkPolicy> POLICIES = Map.of(
            "build", NetworkPolicy.forBuild(HOSTS, false),
            "fork", NetworkPolicy.forBuild(HOSTS, true),
            "worker", NetworkPolicy.forWorker(HOSTS, false),
            "fork's worker", NetworkPolicy.forWorker(HOSTS, true));

    private static List<InetAddress> addresses(String literals) {
        List<InetAddress> addresses = new ArrayList<>();
        try {
            for (String literal : literals == null ? new String[0] : literals.split(" ", -1)) {
                addresses.add(InetAddress.getByName(literal));
            }
        } catch (UnknownHostException e) {
            throw new AssertionError(e);
        }
        return addresses;
    }

    private static String route(String who, Map<String, String> environment, String to, String resolvesTo) {
        Route route = new ConnectionRouter(
                        POLICIES.get(who), ProxyEnvironment.from(environment), host -> addresses(resolvesTo))
                .routeTo(NetworkDestination.parse(to, 443).orElseThrow(), true, addresses("9.9.9.9"));
        if (route instanceof Route.Direct direct) {
            return "direct "
                    + direct.addresses().stream()
                            .map(InetAddress::getHostAddress)
                            .toList();
        }
        return route instanceof Route.ThroughProxy chained ? "proxy " + chained.target() : "refused";
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "127.0.0.1",
                "127.8.9.1",
                "0.0.0.0",
                "10.1.2.3",
                "172.16.0.1",
                "172.31.255.255",
                "192.168.1.1",
                "169.254.169.254",
                "100.100.100.200",
                "168.63.129.16",
                "192.0.0.192",
                "198.18.0.1",
                "224.0.0.1",
                "255.255.255.255",
                "::",
                "::1",
                "::ffff:10.0.0.1",
                "::10.0.0.1",
                "fe80::1",
                "fd00:ec2::254",
                "ff02::1",
                "64:ff9b::a9fe:a9fe",
                "64:ff9b:1::1",
                "2002:7f00:1::",
                "2001::1"
            })
    void privateAndReservedAddressesAreNotPublic(String address) {
        assertThat(addresses(address)).noneMatch(PublicAddresses::isPublic);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"8.8.8.8", "172.32.0.1", "100.128.0.1", "223.255.255.1", "2606:4700::1", "64:ff9b::808:808"})
    void globallyRoutedAddressesArePublic(String address) {
        assertThat(addresses(address)).allMatch(PublicAddresses::isPublic);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            build         | example.com             | 8.8.8.8          | direct [8.8.8.8]
            build         | example.com             | 10.0.0.1 8.8.8.8 | direct [8.8.8.8]
            build         | example.com             | 169.254.169.254  | refused
            build         | example.com             | 9.9.9.9          | refused
            build         | 2130706433:5432         | 127.0.0.1        | refused
            build         | unknown.example         |                  | direct []
            build         | registry.npmjs.org      | 10.0.0.1         | direct [10.0.0.1]
            build         | registry.npmjs.org:22   | 10.0.0.1         | refused
            build         | nexus.corp:8081         | 10.0.0.1         | direct [10.0.0.1]
            build         | nexus.corp:22           | 10.0.0.1         | refused
            fork          | example.com             | 8.8.8.8          | refused
            fork          | Repo1.Maven.Org.        | 10.0.0.1         | direct [10.0.0.1]
            fork          | pypi.org.example.com    | 8.8.8.8          | refused
            fork          | storage.googleapis.com  | 8.8.8.8          | refused
            fork          | git.corp:22             | 10.0.0.1         | direct [10.0.0.1]
            fork          | a.cdn.example           | 8.8.8.8          | direct [8.8.8.8]
            fork          | notcdn.example          | 8.8.8.8          | refused
            worker        | example.com             | 8.8.8.8          | direct [8.8.8.8]
            worker        | localhost:8080          | 127.0.0.1        | refused
            fork's worker | registry.npmjs.org      | 8.8.8.8          | refused
            fork's worker | nexus.corp:8081         | 10.0.0.1         | direct [10.0.0.1]
            """)
    void aConnectionIsJudgedByItsNameAndThenByItsAddresses(String who, String to, String resolvesTo, String expected) {
        assertThat(route(who, Map.of(), to, resolvesTo)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            build | pypi.org           |          | proxy pypi.org:443
            build | example.com        | 8.8.8.8  | proxy 8.8.8.8:443
            build | example.com        | 10.0.0.1 | refused
            build | example.com        |          | refused
            build | proxy.example:3128 | 8.8.8.8  | refused
            build | nexus.corp:8081    | 10.0.0.1 | direct [10.0.0.1]
            build | wiki.corp          | 10.0.0.1 | refused
            fork  | example.com        | 8.8.8.8  | refused
            """)
    void behindAProxyThePolicyStillHolds(String who, String to, String resolvesTo, String expected) {
        var environment = Map.of("https_proxy", "http://proxy.example:3128", "no_proxy", ".corp");

        assertThat(route(who, environment, to, resolvesTo)).isEqualTo(expected);
    }

    @Test
    void aNameThatAForkMayNotReachIsNotLookedUp() {
        var router = new ConnectionRouter(POLICIES.get("fork"), ProxyEnvironment.from(Map.of()), host -> {
            throw new AssertionError("Looked up " + host);
        });

        assertThat(router.routeTo(new NetworkDestination("data.example.com", 443), true, List.of()))
                .isInstanceOf(Route.Denied.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GET / HTTP/1.1", "GET https://a.example/ HTTP/1.1", "GET http://pypi.org@a.example/ HTTP/1.1",
                "CONNECT a.example:99999 HTTP/1.1", "CONNECT *.cdn.example:443 HTTP/1.1", "CONNECT <b>:443 HTTP/1.1",
                "GET http://a.example/ HTTP/1.1\r\nA: b\n\nGET http://b.example/ HTTP/1.1", ""
            })
    void aMalformedRequestIsNotRead(String head) {
        assertThat(ProxyRequest.parse(head + "\r\n\r\n")).isEmpty();
    }
}

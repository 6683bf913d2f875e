package io.reviewloop.workspace.confinement;

import static io.reviewloop.workspace.build.BuildFixture.CONFINED;
import static io.reviewloop.workspace.build.BuildFixture.fork;
import static io.reviewloop.workspace.build.BuildFixture.ownBranch;
import static io.reviewloop.workspace.build.BuildFixture.policy;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.platform.http.AllowedHost;
import io.reviewloop.testing.RecordingServer;
import io.reviewloop.workspace.build.BuildResult;
import io.reviewloop.workspace.build.BuildTestBase;
import io.reviewloop.workspace.build.BuildVerifier;
import io.reviewloop.workspace.build.LogExcerpt;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests real bubblewrap and the real network filter, against listeners that the test starts. */
class BuildNetworkTest extends BuildTestBase {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withDefaultSettingsABuildCannotReachTheHostsLoopback(boolean fromFork) throws IOException {
        try (var recordingServer = new RecordingServer()) {
            BuildResult result = fixture.run(
                    fixture.bubblewrapVerifier(CONFINED),
                    fromFork ? fork(7) : ownBranch(),
                    "%s || true; %s >/dev/null; seq 1000; exit 1"
                            .formatted(
                                    recordingServer.directRequestCommand("127.0.0.1"),
                                    RecordingServer.proxyRequestCommand(recordingServer.address())));

            assertThat(recordingServer.received()).isEmpty();
            assertThat(LogExcerpt.of(result.log(), 600))
                    .contains("reviewloop.verify.hosts: " + recordingServer.address());
        }
    }

    @Test
    void anAllowedHostIsReachedWithOrWithoutTheProxyButItsRedirectIsNot() throws IOException {
        try (var hidden = new RecordingServer();
                var allowed = new RecordingServer(
                        "HTTP/1.1 302 Found\r\nLocation: http://%s/info/refs?service=git-upload-pack\r\nContent-Length: 0\r\n\r\n"
                                .formatted(hidden.address()))) {
            String output = fixture.output(
                    fixture.bubblewrapVerifier(policy("hosts=" + allowed.address())),
                    fork(7),
                    "%s; no_proxy= NO_PROXY= git ls-remote http://%s/ || true"
                            .formatted(allowed.directRequestCommand("127.0.0.1"), allowed.address()));

            assertThat(output).contains("302 Found").endsWith("reviewloop.verify.hosts: " + hidden.address() + ".");
            assertThat(allowed.received()).hasSize(2);
            assertThat(hidden.received()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"true, reviewloop.verify.hosts", "false, reviewloop.verify.network is off"})
    void aFailedConnectionThatIgnoresTheProxyIsExplained(boolean network, String setting) throws IOException {
        try (var database = new RecordingServer()) {
            BuildVerifier verifier = fixture.bubblewrapVerifier(policy("network=" + network));
            String connect = database.directRequestCommand("127.0.0.1");

            BuildResult result = fixture.run(verifier, ownBranch(), connect + " || true; seq 1000; exit 1");

            assertThat(LogExcerpt.of(result.log(), 600)).contains("A confined build has its own network", setting);
            assertThat(fixture.output(verifier, ownBranch(), connect + " || true"))
                    .doesNotContain("reviewloop.verify");
            assertThat(database.received()).isEmpty();
        }
    }

    @Test
    void aBuildReachesItsOwnServerOnAnotherLoopbackAddress() {
        String output =
                fixture.output(fixture.bubblewrapVerifier(CONFINED), fork(7), """
                cat > Serve.java <<'END'
                class Serve {
                    public static void main(String[] unused) throws Exception {
                        var own = com.sun.net.httpserver.HttpServer.create(new java.net.InetSocketAddress("127.0.0.2", 0), 0);
                        own.createContext("/", exchange -> exchange.sendResponseHeaders(418, -1));
                        own.start();
                        new ProcessBuilder("git", "ls-remote", "http://127.0.0.2:" + own.getAddress().getPort()).inheritIO().start().waitFor();
                        System.exit(0);
                    }
                }
                END
                '%s/bin/java' -XX:TieredStopAtLevel=1 Serve.java""".formatted(HostMachine.JAVA_HOME));

        assertThat(output).contains("error: 418").doesNotContain("refused");
    }

    @Test
    void loopbackCanBeAllowedWithoutAPort() throws IOException {
        try (var database = new RecordingServer()) {
            assertThat(fixture.output(
                            fixture.bubblewrapVerifier(policy("hosts=localhost")),
                            ownBranch(),
                            database.directRequestCommand("127.0.0.1")))
                    .endsWith("canary");
        }
    }

    @Test
    void aConfiguredPackageMirrorIsAllowedUnlessTheNetworkIsOff() throws IOException {
        try (var mirror = new RecordingServer()) {
            fixture.environment.put("NPM_CONFIG_REGISTRY", "http://localhost:%d/npm".formatted(mirror.port()));
            String fetch = mirror.directRequestCommand("localhost");

            assertThat(fixture.output(fixture.bubblewrapVerifier(CONFINED), fork(7), fetch))
                    .endsWith("canary");
            assertThat(fixture.run(
                                    fixture.bubblewrapVerifier(policy("network=false", "hosts=" + mirror.address())),
                                    ownBranch(),
                                    fetch)
                            .passed())
                    .isFalse();
            assertThat(mirror.received()).hasSize(1);
        }
    }

    /** The company proxy is a listener that the test starts, so these host names are never looked up. */
    @Test
    void aJvmReachesItsOwnServerDirectlyAndOthersThroughTheFilterAndTheCompanysProxy() throws IOException {
        try (var proxy = new RecordingServer()) {
            fixture.environment.put("http_proxy", "http://user:secret@" + proxy.address());
            fixture.environment.put("https_proxy", "http://user:secret@" + proxy.address());
            BuildVerifier verifier = fixture.bubblewrapVerifier(policy("hosts=mirror.invalid,database.invalid:5432"));

            String output = fixture.output(verifier, fork(7), """
                    cat > Fetch.java <<'END'
                    import java.net.*;
                    class Fetch {
                        public static void main(String[] unused) throws Exception {
                            var own = com.sun.net.httpserver.HttpServer.create(new InetSocketAddress(InetAddress.getLocalHost(), 0), 0);
                            own.createContext("/", exchange -> exchange.sendResponseHeaders(204, -1));
                            own.start();
                            for (String host : new String[] {"localhost:" + own.getAddress().getPort(), "mirror.invalid", "other.invalid"}) {
                                System.out.println(((HttpURLConnection) URI.create("http://" + host).toURL().openConnection()).getResponseCode());
                            }
                            System.out.print(new String(new Socket("database.invalid", 5432).getInputStream().readAllBytes()));
                            System.exit(0);
                        }
                    }
                    END
                    '%s/bin/java' -XX:TieredStopAtLevel=1 Fetch.java; env | grep secret || true""".formatted(HostMachine.JAVA_HOME));

            assertThat(output.lines().filter(line -> !line.isEmpty()))
                    .containsExactly(
                            "204",
                            "200",
                            "403",
                            "canary",
                            "ReviewLoop refused to connect to a host that is not in reviewloop.verify.hosts: other.invalid:80.");
            assertThat(proxy.received()).hasSize(2);
        }
    }

    @Test
    void mirrorsAreFoundInSettingsFilesButNotInTheirCommentsOrProxies() {
        List<AllowedHost> mirrors = PackageMirrorFinder.inSettingsFile("""
                <settings xmlns="http://maven.apache.org/SETTINGS/1.2.0" xsi:schemaLocation="http://a.test
                    https://b.test">
                  <!-- <url>http://old.test/</url> -->
                  <url>https://nexus.test/repository/${name}</url><url>http://0.0.0.0/</url>
                @scope:registry=http://user:${TOKEN}@npm.test:4873/
                ; registry=https://older.test
                https-proxy=http://proxy.test:3128
                index-url = https://pypi.test/simple # https://docs.test
                registry = "sparse+https://crates.test/index/"
                """);

        assertThat(mirrors)
                .map(AllowedHost::toString)
                .containsExactly("nexus.test:443", "npm.test:4873", "pypi.test:443", "crates.test:443");
    }
}

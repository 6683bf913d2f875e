package io.reviewloop.workspace.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.platform.http.AllowedHost;
import io.reviewloop.platform.http.ProxyEnvironment;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.RecordingServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests the filter through its socket. Every host name resolves to loopback, where the test's own listeners are. */
class NetworkFilterTest {
    private static NetworkFilter filter(Map<String, String> environment, String... hosts) throws IOException {
        return NetworkFilter.open(new ConnectionRouter(
                NetworkPolicy.forBuild(AllowedHost.parseAll(List.of(hosts)), false),
                ProxyEnvironment.from(environment),
                host -> List.of(InetAddress.getLoopbackAddress())));
    }

    private static String send(NetworkFilter filter, String request) throws IOException {
        try (var socket =
                SocketChannel.open(UnixDomainSocketAddress.of(filter.folder().resolve(NetworkNamespaceSetup.SOCKET)))) {
            socket.write(ISO_8859_1.encode(request));
            return new String(Channels.newInputStream(socket).readAllBytes(), ISO_8859_1);
        }
    }

    @Test
    void aNameThatLeadsToLoopbackIsRefusedAndNamedUnlessItIsAllowed() throws IOException {
        try (var server = new RecordingServer();
                NetworkFilter filter = filter(Map.of(), "mirror.test")) {
            int port = server.port();

            assertThat(send(filter, "CONNECT rebound.test:%d HTTP/1.1\r\n\r\n".formatted(port)))
                    .startsWith("HTTP/1.1 403");
            assertThat(server.received()).isEmpty();
            assertThat(filter.describeDenials().orElseThrow())
                    .contains("rebound.test:" + port, "reviewloop.verify.hosts");

            assertThat(send(filter, "CONNECT mirror.test:%d HTTP/1.1\r\n\r\nhello\r\n\r\n".formatted(port)))
                    .endsWith("canary\n");
            assertThat(send(
                            filter,
                            "GET http://mirror.test:%d/a?b HTTP/1.1\r\nHost: admin.test\r\n\r\n".formatted(port)))
                    .endsWith("canary\n");
            assertThat(server.received())
                    .containsExactly(
                            "hello\n\n",
                            "GET /a?b HTTP/1.1\nHost: mirror.test:%d\nConnection: close\n\n".formatted(port));
        }
    }

    @Test
    void theCompanysProxyGetsItsCredentialsAndOnlyTheRequestsThatWereChecked() throws IOException {
        try (var proxy = new RecordingServer("HTTP/1.1 200 OK\r\n\r\ncanary\n")) {
            String address = "http://user:secret@" + proxy.address();
            try (NetworkFilter filter = filter(Map.of("https_proxy", address, "http_proxy", address), "mirror.test")) {
                assertThat(send(filter, "CONNECT pypi.org:443 HTTP/1.1\r\n\r\n"))
                        .endsWith("canary\n");
                assertThat(send(filter, "CONNECT wiki.test:443 HTTP/1.1\r\n\r\n"))
                        .startsWith("HTTP/1.1 403");
                try (var socket = SocketChannel.open(
                        UnixDomainSocketAddress.of(filter.folder().resolve(NetworkNamespaceSetup.SOCKET)))) {
                    socket.write(
                            ISO_8859_1.encode(
                                    "PUT http://mirror.test/a HTTP/1.1\r\nContent-Length: 5\r\n\r\nbody\nGET http://wiki.test/ HTTP/1.1\r\n\r\n"));
                    LoopHandle.eventually(
                            () -> assertThat(proxy.received()).last().asString().endsWith("body\n"));
                }
            }

            assertThat(proxy.received())
                    .allSatisfy(sent -> assertThat(sent)
                            .contains("Proxy-Authorization: Basic dXNlcjpzZWNyZXQ=")
                            .doesNotContain("wiki.test"))
                    .extracting(sent -> sent.lines().findFirst().orElseThrow())
                    .containsExactly("CONNECT pypi.org:443 HTTP/1.1", "PUT http://mirror.test:80/a HTTP/1.1");
        }
    }
}

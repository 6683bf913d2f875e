package io.reviewloop.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A server on the host's loopback interface. It sends every client the same response, and records what each connection
 * sends.
 */
public final class RecordingServer implements AutoCloseable {
    public static final String DEFAULT_RESPONSE =
            "HTTP/1.1 200 OK\r\nContent-Length: 7\r\nConnection: close\r\n\r\ncanary\n";

    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<List<String>> received = new CopyOnWriteArrayList<>();

    public RecordingServer() throws IOException {
        this(DEFAULT_RESPONSE);
    }

    public RecordingServer(String response) throws IOException {
        var thread = new Thread(() -> {
            while (!server.isClosed()) {
                serve(response);
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private void serve(String response) {
        try (Socket client = server.accept()) {
            List<String> lines = new CopyOnWriteArrayList<>();
            received.add(lines);
            var in = new BufferedReader(new InputStreamReader(client.getInputStream(), ISO_8859_1));
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                lines.add(line + "\n");
                if (line.isEmpty() && !client.isOutputShutdown()) {
                    client.getOutputStream().write(response.getBytes(ISO_8859_1));
                    client.shutdownOutput();
                }
            }
        } catch (IOException closed) {
            // The test has ended, or the client has disconnected.
        }
    }

    public int port() {
        return server.getLocalPort();
    }

    public String address() {
        return "127.0.0.1:" + port();
    }

    /** Returns the received text, one entry for each connection. */
    public List<String> received() {
        return received.stream().map(lines -> String.join("", lines)).toList();
    }

    /**
     * Returns a shell command that connects to the given host on this server's port, without a proxy, and prints the
     * response.
     */
    public String directRequestCommand(String host) {
        return "bash -c 'exec 3<>/dev/tcp/%s/%d && printf \"GET / HTTP/1.0\\r\\n\\r\\n\" >&3 && cat <&3'"
                .formatted(host, port());
    }

    /**
     * Returns a shell command that requests the address through the proxy in {@code http_proxy}, and prints the
     * response.
     */
    public static String proxyRequestCommand(String address) {
        return "bash -c 'exec 3<>/dev/tcp/127.0.0.1/${http_proxy##*:} && printf \"GET http://%s/ HTTP/1.0\\r\\n\\r\\n\" >&3 && cat <&3'"
                .formatted(address);
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}

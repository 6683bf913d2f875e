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

/** A server on the host's loopback. It gives everyone the same answer, and keeps all that each connection sends. */
public final class Listener implements AutoCloseable {
    public static final String GREETING = "HTTP/1.1 200 OK\r\nContent-Length: 7\r\nConnection: close\r\n\r\ncanary\n";

    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<List<String>> received = new CopyOnWriteArrayList<>();

    public Listener() throws IOException {
        this(GREETING);
    }

    public Listener(String answer) throws IOException {
        var thread = new Thread(() -> {
            while (!server.isClosed()) {
                serve(answer);
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private void serve(String answer) {
        try (Socket client = server.accept()) {
            List<String> lines = new CopyOnWriteArrayList<>();
            received.add(lines);
            var in = new BufferedReader(new InputStreamReader(client.getInputStream(), ISO_8859_1));
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                lines.add(line + "\n");
                if (line.isEmpty() && !client.isOutputShutdown()) {
                    client.getOutputStream().write(answer.getBytes(ISO_8859_1));
                    client.shutdownOutput();
                }
            }
        } catch (IOException closed) {
            // The test has ended, or the client has gone.
        }
    }

    public int port() {
        return server.getLocalPort();
    }

    public String address() {
        return "127.0.0.1:" + port();
    }

    /** One entry for each connection. */
    public List<String> received() {
        return received.stream().map(lines -> String.join("", lines)).toList();
    }

    /** A shell command that prints the answer, if it can connect to this host on the listener's port without a proxy. */
    public String directly(String host) {
        return "bash -c 'exec 3<>/dev/tcp/%s/%d && printf \"GET / HTTP/1.0\\r\\n\\r\\n\" >&3 && cat <&3'"
                .formatted(host, port());
    }

    /** A shell command that asks the environment's proxy for the address, and prints the answer. */
    public static String throughProxy(String address) {
        return "bash -c 'exec 3<>/dev/tcp/127.0.0.1/${http_proxy##*:} && printf \"GET http://%s/ HTTP/1.0\\r\\n\\r\\n\" >&3 && cat <&3'"
                .formatted(address);
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}

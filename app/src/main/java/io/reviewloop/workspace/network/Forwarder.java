package io.reviewloop.workspace.network;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;

/**
 * The program that runs inside a network namespace and forwards TCP connections to the filter's Unix socket. It makes
 * no decisions, so a build gains nothing by tampering with it. <p>Only this class file is copied into the namespace, so
 * it cannot have nested classes. Every command waits for it to start, so it uses no lambda or string concatenation
 * before it listens: those take tens of milliseconds to set up.
 */
public record Forwarder(String socket, ServerSocketChannel listener, String destination) implements Runnable {
    /** Used instead of a destination when the client talks to the filter directly, as to any HTTP proxy. */
    static final String AS_PROXY = "-";

    /** Takes the socket's path, and then an address, a port and a destination for each listener. */
    public static void main(String[] arguments) throws IOException {
        for (int i = 1; i < arguments.length; i += 3) {
            ServerSocketChannel listener = ServerSocketChannel.open();
            try {
                listener.bind(new InetSocketAddress(arguments[i], Integer.parseInt(arguments[i + 1])), 1024);
                new Thread(new Forwarder(arguments[0], listener, arguments[i + 2])).start();
            } catch (IOException portUnavailable) {
                // That destination can still be reached through the proxy.
                listener.close();
            }
        }
        System.out.print("ready");
        System.out.close();
    }

    /** Accepts one connection, starts a thread to wait for the next, and then serves the connection. */
    @Override
    public void run() {
        try (SocketChannel client = listener.accept()) {
            new Thread(this).start();
            try (SocketChannel filter = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
                if (destination.equals(AS_PROXY) || openTunnel(filter)) {
                    relay(client, filter);
                }
            }
        } catch (IOException | InterruptedException broken) {
            // The client sees its connection close.
        }
    }

    private boolean openTunnel(SocketChannel filter) throws IOException {
        filter.write(StandardCharsets.US_ASCII.encode(String.join(" ", "CONNECT", destination, "HTTP/1.1\r\n\r\n")));
        var answer = new StringBuilder();
        ByteBuffer one = ByteBuffer.allocate(1);
        while (answer.indexOf("\r\n\r\n") < 0 && filter.read(one.clear()) > 0) {
            answer.append((char) one.get(0));
        }
        return answer.indexOf("HTTP/1.1 200") == 0;
    }

    private static void relay(SocketChannel client, SocketChannel filter) throws InterruptedException {
        var answers = new Thread(() -> copy(filter, client));
        answers.start();
        copy(client, filter);
        answers.join();
    }

    private static void copy(SocketChannel from, SocketChannel to) {
        ByteBuffer buffer = ByteBuffer.allocate(32 * 1024);
        try {
            try {
                while (from.read(buffer.clear()) >= 0) {
                    to.write(buffer.flip());
                }
            } finally {
                to.shutdownOutput();
            }
        } catch (IOException closed) {
            // The other direction ends when its peer notices that this direction has closed.
        }
    }
}

package io.reviewloop.workspace.network;

import static io.reviewloop.workspace.ShellWords.quoteAll;
import static java.util.Objects.requireNonNull;

import io.reviewloop.platform.http.AllowedHost;
import io.reviewloop.platform.http.ProxyEnvironment;
import io.reviewloop.workspace.confinement.HostMachine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Routes a namespace's programs to the filter, through the {@link Forwarder}, proxy variables and a hosts file. A host
 * with a port also gets its own listener, for clients that use no proxy, such as a database driver. So does the
 * upstream (company) proxy, for tools whose own settings name it; that listener leads to the filter.
 */
public final class NetworkNamespaceSetup {
    /** Where the filter's folder is mounted inside the confinement. */
    public static final Path FOLDER = Path.of("/run/reviewloop");

    public static final String HOSTS_FILE = "hosts";

    /** Every JVM prints this line, which would only clutter a log. */
    public static final Pattern JVM_NOTICE = Pattern.compile("(?m)^Picked up JAVA_TOOL_OPTIONS: .*\\R?");

    static final String SOCKET = "filter";

    /** Below the kernel's ephemeral ports, and not a port that servers commonly use. */
    private static final int PROXY_PORT = 31279;

    private static final int FIRST_UNPRIVILEGED_PORT = 1024;
    private static final String LOOPBACK = "127.0.0.1";

    /** Not every client reads a range, so the addresses that tests commonly use are listed too. */
    private static final String OWN_LOOPBACK =
            "localhost,127.0.0.1,::1,0.0.0.0,127.0.0.2,127.0.0.3,127.0.0.4,127.0.1.1,127.0.0.0/8";

    /** A row of the kernel's table has the local address, the remote one and the state, all in hexadecimal. */
    private static final Pattern LISTENING = Pattern.compile(": \\p{XDigit}+:(\\p{XDigit}{4}) \\S+ 0A ");

    private final Map<String, String> addressesByName = new LinkedHashMap<>();
    private final List<String> listeners = new ArrayList<>();

    NetworkNamespaceSetup(List<AllowedHost> allowed, List<NetworkDestination> upstreamProxies) {
        listen(new NetworkDestination(LOOPBACK, PROXY_PORT), Forwarder.AS_PROXY);
        upstreamProxies.forEach(proxy -> listen(proxy, Forwarder.AS_PROXY));
        allowed.stream()
                .flatMap(host -> portsOf(host).stream().map(port -> new NetworkDestination(host.host(), port)))
                .distinct()
                .forEach(destination -> listen(destination, destination.toString()));
    }

    /** Clients use no proxy for loopback addresses, so such an entry without a port stands for every open port. */
    private static List<Integer> portsOf(AllowedHost host) {
        if (host.isWildcard()) {
            return List.of();
        }
        if (host.port() != null) {
            return List.of(host.port());
        }
        return ProxyEnvironment.isLoopback(host.host()) ? listeningPorts() : List.of();
    }

    private static List<Integer> listeningPorts() {
        return Stream.of("/proc/net/tcp", "/proc/net/tcp6")
                .map(table -> HostMachine.readOrEmpty(Path.of(table)))
                .flatMap(rows -> LISTENING.matcher(rows).results())
                .map(row -> Integer.valueOf(row.group(1), 16))
                .toList();
    }

    private void listen(NetworkDestination listenAddress, String destination) {
        int port = listenAddress.port();
        if (port >= FIRST_UNPRIVILEGED_PORT) {
            localAddressOf(listenAddress).ifPresent(host -> listeners.addAll(List.of(host, "" + port, destination)));
        }
    }

    /** Empty for a non-loopback IP address, which cannot exist in the namespace. */
    private Optional<String> localAddressOf(NetworkDestination destination) {
        String host = destination.host();
        if (destination.isLoopback()) {
            return Optional.of(host.endsWith("localhost") ? LOOPBACK : host);
        }
        if (host.matches("[\\d.]+|\\[.*")) {
            return Optional.empty();
        }
        int next = addressesByName.size() + 1;
        return Optional.of(
                addressesByName.computeIfAbsent(host, name -> "127.77.%d.%d".formatted(next / 256, next % 256)));
    }

    void writeInto(Path folder) throws IOException {
        String name = Forwarder.class.getName().replace('.', '/') + ".class";
        Path copy = folder.resolve(name);
        Files.createDirectories(requireNonNull(copy.getParent()));
        try (InputStream in = requireNonNull(Forwarder.class.getResourceAsStream("/" + name))) {
            Files.copy(in, copy);
        }
        var hosts = new StringBuilder(LOOPBACK + " localhost\n");
        addressesByName.forEach((host, address) -> hosts.append(address + " " + host + "\n"));
        hosts.append(HostMachine.readOrEmpty(Path.of("/etc/hosts")));
        Files.writeString(folder.resolve(HOSTS_FILE), hosts, StandardCharsets.ISO_8859_1);
    }

    /** Shell commands that start the forwarder with the first of these programs that works, and wait until it listens. */
    public String forwarderStartScript(List<String> javaPrograms) {
        return """
                ready=
                for java in %s; do
                  [ "$ready" ] || ready=$(cd /; unset JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS
                    "$java" -Xmx64m -Xss256k -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xlog:disable \\
                      -XX:+DisplayVMOutputToStderr -cp %s %s %s %s </dev/null 2>/dev/null &)
                done
                [ "$ready" ] || echo 'This command has no network, because no Java 17 or later would start beside it.' >&2
                """.formatted(
                quoteAll(javaPrograms), FOLDER, Forwarder.class.getName(), FOLDER.resolve(SOCKET), quoteAll(listeners));
    }

    /** The environment with the filter as its only proxy. The namespace's own loopback is reached directly. */
    public static Map<String, String> withProxy(Map<String, String> environment) {
        Map<String, String> variables = new HashMap<>(environment);
        variables.keySet().removeIf(name -> name.matches("(?i)(HTTPS?|ALL|NO)_PROXY"));
        String proxy = "http://%s:%d".formatted(LOOPBACK, PROXY_PORT);
        variables.putAll(Map.of("HTTP_PROXY", proxy, "HTTPS_PROXY", proxy, "NO_PROXY", OWN_LOOPBACK));
        variables.putAll(Map.of("http_proxy", proxy, "https_proxy", proxy, "no_proxy", OWN_LOOPBACK));
        // Yarn 2 and later, Node's own clients and the JVM ignore the standard proxy variables.
        variables.putAll(Map.of("YARN_HTTP_PROXY", proxy, "YARN_HTTPS_PROXY", proxy, "NODE_USE_ENV_PROXY", "1"));
        variables.merge("JAVA_TOOL_OPTIONS", jvmOptions(), (given, ours) -> given + " " + ours);
        return variables;
    }

    /** The last two options make Maven 3.9 and Maven 4 use the proxy properties. */
    private static String jvmOptions() {
        return "-Dhttp.proxyHost=%1$s -Dhttp.proxyPort=%2$s -Dhttps.proxyHost=%1$s -Dhttps.proxyPort=%2$s"
                        .formatted(LOOPBACK, PROXY_PORT)
                + " -Daether.connector.http.useSystemProperties=true -Daether.transport.apache.useSystemProperties=true";
    }
}

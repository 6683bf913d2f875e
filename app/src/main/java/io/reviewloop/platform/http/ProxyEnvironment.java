package io.reviewloop.platform.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.Problem;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings in {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}. Nothing here does a DNS lookup. */
public record ProxyEnvironment(
        @Nullable Server http, @Nullable Server https, List<NoProxyEntry> noProxyEntries) {
    private static final Pattern ADDRESS = Pattern.compile(
            "(?:(?<scheme>[A-Za-z0-9]+)://)?(?:(?<credentials>.*)@)?(?<host>[\\w.-]+|\\[[0-9A-Fa-f:.]+])(?::(?<port>\\d{1,5}))?/?");
    private static final List<NoProxyEntry> LOOPBACK = Stream.of("localhost", "127.0.0.0/8", "::1")
            .map(entry -> NoProxyEntry.parse(entry).orElseThrow())
            .toList();

    /** A plain HTTP proxy. An IPv6 {@code host} has no brackets, and {@code credentials} is decoded user:password. */
    public record Server(String host, int port, @Nullable String credentials) {
        /** The value of the {@code Proxy-Authorization} header. */
        public Optional<String> authorization() {
            return Optional.ofNullable(credentials)
                    .map(pair -> "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
        }

        /** Omits the credentials, so that the result can be logged. */
        @Override
        public String toString() {
            return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        }
    }

    /** Throws a {@link Problem} that names a malformed variable, but never quotes a proxy's address. */
    public static ProxyEnvironment from(Map<String, String> environment) {
        Server http = serverIn(environment, "HTTP_PROXY");
        Server https = serverIn(environment, "HTTPS_PROXY");
        var noProxy = variable(environment, "NO_PROXY").filter(unused -> http != null || https != null);
        return new ProxyEnvironment(
                http, https, noProxy.map(ProxyEnvironment::entries).orElse(List.of()));
    }

    private static @Nullable Server serverIn(Map<String, String> environment, String name) {
        return variable(environment, name).map(ProxyEnvironment::server).orElse(null);
    }

    /** Empty for a direct connection. {@code secure} means HTTPS or another tunnel. An IPv6 host may have brackets. */
    public Optional<Server> serverFor(boolean secure, String host, int port) {
        return isLoopback(host) || noProxyEntries.stream().anyMatch(entry -> entry.matches(host, port))
                ? Optional.empty()
                : server(secure);
    }

    /** The proxy for that kind of connection, whatever the host. */
    public Optional<Server> server(boolean secure) {
        return Optional.ofNullable(secure ? https : http);
    }

    public static boolean isLoopback(String host) {
        return LOOPBACK.stream().anyMatch(entry -> entry.matches(host, 0));
    }

    /** The lower-case name takes precedence, as it does for curl and git. */
    private static Optional<Map.Entry<String, String>> variable(Map<String, String> environment, String upperCase) {
        return Stream.of(upperCase.toLowerCase(Locale.ROOT), upperCase)
                .map(name -> Map.entry(name, environment.getOrDefault(name, "").strip()))
                .filter(variable -> !variable.getValue().isEmpty())
                .findFirst();
    }

    private static Server server(Map.Entry<String, String> variable) {
        String name = variable.getKey();
        Matcher address = ADDRESS.matcher(variable.getValue());
        if (!address.matches()) {
            throw malformed(name, "is not a proxy's address");
        }
        if (address.group("scheme") != null && !address.group("scheme").equalsIgnoreCase("http")) {
            throw malformed(name, "does not start with http://, and SOCKS or TLS to the proxy is not supported");
        }
        int port = address.group("port") == null ? 80 : Integer.parseInt(address.group("port"));
        if (port < 1 || port > 65535) {
            throw malformed(name, "has a port that is not between 1 and 65535");
        }
        String credentials = address.group("credentials");
        return new Server(
                address.group("host").replaceAll("[\\[\\]]", ""),
                port,
                credentials == null || credentials.isEmpty() ? null : decode(name, credentials));
    }

    private static String decode(String name, String credentials) {
        try {
            // URLDecoder would turn a plus sign into a space, which is right only for form data.
            return URLDecoder.decode(credentials.replace("+", "%2B"), UTF_8) + (credentials.contains(":") ? "" : ":");
        } catch (IllegalArgumentException e) {
            throw malformed(name, "has a % in its user name or password that is not written as %25");
        }
    }

    private static Problem malformed(String name, String fault) {
        return Problem.invalid("%s %s. Write it as http://HOST:PORT or http://USER:PASSWORD@HOST:PORT, or unset it."
                .formatted(name, fault));
    }

    private static List<NoProxyEntry> entries(Map.Entry<String, String> variable) {
        return Pattern.compile("[,\\s]+")
                .splitAsStream(variable.getValue())
                .filter(entry -> !entry.isEmpty())
                .map(entry -> NoProxyEntry.parse(entry)
                        .orElseThrow(() -> Problem.invalid(
                                "%s has the entry \"%s\", which is not a range of addresses such as 10.0.0.0/8. Its entries are host names, addresses and ranges, with commas between them."
                                        .formatted(variable.getKey(), entry.replaceAll(".*@", "")))))
                .toList();
    }
}

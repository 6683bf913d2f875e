package io.reviewloop.platform.http;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A host that a confined process may connect to.
 *
 * @param host a name in lower case, {@code *.name}, an IPv4 address, or an IPv6 address in brackets
 * @param port null for every port
 */
public record AllowedHost(String host, @Nullable Integer port) {
    private static final Pattern HOST_AND_PORT =
            Pattern.compile("((?:\\*\\.)?\\w[\\w.-]{0,252}|\\[[0-9a-f:.]{2,45}])(?::([1-9]\\d{0,4}))?");
    private static final Pattern URL = Pattern.compile("https?://[^\\s\"'<>,|)]+");

    /** Reads {@code host} or {@code host:port}. */
    public static Optional<AllowedHost> parse(String text) {
        Matcher form = HOST_AND_PORT.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!form.matches()) {
            return Optional.empty();
        }
        Integer port = form.group(2) == null ? null : Integer.valueOf(form.group(2));
        String host = form.group(1).replaceFirst("\\.$", "");
        // Local servers print 0.0.0.0 as their address, and a connection to it goes to loopback.
        return port != null && port > 65535
                ? Optional.empty()
                : Optional.of(new AllowedHost(host.equals("0.0.0.0") ? "127.0.0.1" : host, port));
    }

    /** Parses settings that have already been validated, and throws on a malformed entry. */
    public static List<AllowedHost> parseAll(List<String> entries) {
        return entries.stream().map(entry -> parse(entry).orElseThrow()).toList();
    }

    /** The host and port of each web address in the text. */
    public static List<AllowedHost> findInUrls(String text) {
        return URL.matcher(text)
                .results()
                .flatMap(url -> ofUrl(url.group()).stream())
                .toList();
    }

    private static Optional<AllowedHost> ofUrl(String url) {
        int defaultPort = url.startsWith("https") ? 443 : 80;
        // java.net.URI would reject the placeholders that settings files put into a password or a path.
        return parse(url.replaceFirst("^\\w+://(?:[^/]*@)?([^/?#]*).*", "$1"))
                .filter(found -> !found.isWildcard())
                .map(found -> found.port() == null ? new AllowedHost(found.host(), defaultPort) : found);
    }

    public boolean matches(String otherHost, int otherPort) {
        return (port == null || port == otherPort)
                && (isWildcard() ? otherHost.endsWith(host.substring(1)) : host.equals(otherHost));
    }

    public boolean isWildcard() {
        return host.startsWith("*");
    }

    @Override
    public String toString() {
        return port == null ? host : host + ":" + port;
    }
}

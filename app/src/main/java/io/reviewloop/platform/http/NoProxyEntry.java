package io.reviewloop.platform.http;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.springframework.util.PatternMatchUtils;

/** One entry of {@code NO_PROXY}: a domain with its subdomains, an address, or a range of addresses. */
@FunctionalInterface
interface NoProxyEntry {
    Pattern WITH_PORT = Pattern.compile("(\\[.*]|[^:]*):(\\d{1,5})");
    Pattern RANGE = Pattern.compile("(.*)/(\\d{1,3})");
    Pattern IPV4 = Pattern.compile("(?:(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)(?:\\.(?!$)|$)){4}");

    boolean matches(String host, int port);

    /** Returns empty for a malformed range. Other programs' forms, such as {@code <local>}, match nothing. */
    static Optional<NoProxyEntry> parse(String entry) {
        String text = entry.replaceFirst("^https?://([^/]*)/?$", "$1");
        Matcher withPort = WITH_PORT.matcher(text);
        if (withPort.matches()) {
            int only = Integer.parseInt(withPort.group(2));
            return parse(withPort.group(1)).map(hosts -> (host, port) -> port == only && hosts.matches(host, port));
        }
        Matcher range = RANGE.matcher(text);
        if (range.matches()) {
            int bits = Integer.parseInt(range.group(2));
            return address(range.group(1))
                    .filter(first -> bits <= first.length * 8)
                    .map(first -> range(first, bits));
        }
        return Optional.of(
                address(text).map(only -> range(only, only.length * 8)).orElseGet(() -> domain(text)));
    }

    private static NoProxyEntry domain(String text) {
        String domain = normalizeHost(text).replaceFirst("^\\*?\\.", "");
        String[] patterns = {domain, "*." + domain};
        return (host, port) -> PatternMatchUtils.simpleMatch(patterns, normalizeHost(host));
    }

    private static String normalizeHost(String host) {
        return (host.endsWith(".") ? host.substring(0, host.length() - 1) : host).toLowerCase(Locale.ROOT);
    }

    private static NoProxyEntry range(byte[] first, int bits) {
        return (host, port) -> address(host)
                .filter(other -> other.length == first.length)
                .filter(other -> IntStream.range(0, bits)
                        .allMatch(bit -> ((first[bit / 8] ^ other[bit / 8]) & (0x80 >> (bit % 8))) == 0))
                .isPresent();
    }

    private static Optional<byte[]> address(String host) {
        boolean ipv6 = host.contains(":");
        if (!ipv6 && !IPV4.matcher(host).matches()) {
            return Optional.empty();
        }
        try {
            // With brackets, Java parses the text as an address and never does a DNS lookup.
            return Optional.of(InetAddress.getByName(ipv6 && !host.startsWith("[") ? "[" + host + "]" : host)
                    .getAddress());
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }
}

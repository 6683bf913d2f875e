package io.reviewloop.workspace.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The head of a CONNECT, or of a plain request with an absolute URL. {@code headers} are those to forward. */
record ProxyRequest(String method, NetworkDestination destination, String path, String version, List<String> headers) {
    private static final int MAX_HEAD_BYTES = 64 * 1024;
    private static final Pattern CONNECT = Pattern.compile("CONNECT (\\S+) (HTTP/1\\.[01])");
    private static final Pattern PLAIN =
            Pattern.compile("([A-Z]+) (?i:http)://([^/?#\\s]+)([/?]\\S*)? (HTTP/1\\.[01])");

    /** Strict, so that the next proxy cannot read a second request where the filter read one. */
    private static final Pattern HEADER = Pattern.compile("[\\w!#$%&'*+.^`|~-]+:[^\\r\\n\\x00]*");

    private static final Pattern DROPPED_HEADERS = Pattern.compile("(?i)(host|connection|keep-alive|proxy-[\\w-]+):");

    /** Reads up to the empty line, and no further. */
    static String readHead(InputStream in) throws IOException {
        var head = new ByteArrayOutputStream();
        int lastFour = 0;
        while (lastFour != 0x0d0a0d0a) {
            int next = in.read();
            if (next < 0 || head.size() >= MAX_HEAD_BYTES) {
                throw new IOException("The message has no complete head.");
            }
            head.write(next);
            lastFour = lastFour << 8 | next;
        }
        return head.toString(ISO_8859_1);
    }

    static Optional<ProxyRequest> parse(String head) {
        List<String> lines = Pattern.compile("\r\n").splitAsStream(head).toList();
        if (lines.isEmpty() || !lines.stream().skip(1).allMatch(HEADER.asMatchPredicate())) {
            return Optional.empty();
        }
        Matcher connect = CONNECT.matcher(lines.get(0));
        if (connect.matches()) {
            return NetworkDestination.parse(connect.group(1), 443)
                    .map(destination -> new ProxyRequest("CONNECT", destination, "", connect.group(2), List.of()));
        }
        Matcher plain = PLAIN.matcher(lines.get(0));
        if (!plain.matches() || plain.group(1).equals("CONNECT")) {
            return Optional.empty();
        }
        String path = plain.group(3) == null ? "/" : plain.group(3).replaceFirst("^\\?", "/?");
        List<String> headers = lines.stream()
                .skip(1)
                .filter(header -> !DROPPED_HEADERS.matcher(header).lookingAt())
                .toList();
        return NetworkDestination.parse(plain.group(2), 80)
                .map(destination -> new ProxyRequest(plain.group(1), destination, path, plain.group(4), headers));
    }

    boolean isTunnel() {
        return method.equals("CONNECT");
    }

    /** Empty unless the head states the body's length in exactly one way. */
    OptionalLong bodyLength() {
        List<String> framing = headers.stream()
                .filter(header -> header.matches("(?is)(content-length|transfer-encoding):.*"))
                .toList();
        if (framing.isEmpty()) {
            return OptionalLong.of(0);
        }
        return framing.size() == 1 && framing.get(0).matches("(?i)content-length: *\\d{1,18} *")
                ? OptionalLong.of(Long.parseLong(framing.get(0).replaceAll("\\D", "")))
                : OptionalLong.empty();
    }

    /** The head to forward. It asks for the connection to be closed, so that the next request is checked too. */
    byte[] headFor(String target, List<String> moreHeaders) {
        List<String> lines = new ArrayList<>(List.of(method + " " + target + " " + version));
        if (isTunnel()) {
            lines.add("Host: " + target);
        } else {
            lines.add("Host: " + (destination.port() == 80 ? destination.host() : destination));
            lines.add("Connection: close");
        }
        lines.addAll(headers);
        lines.addAll(moreHeaders);
        return (String.join("\r\n", lines) + "\r\n\r\n").getBytes(ISO_8859_1);
    }
}

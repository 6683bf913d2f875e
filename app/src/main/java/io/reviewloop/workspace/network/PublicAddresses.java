package io.reviewloop.workspace.network;

import io.reviewloop.platform.Lists;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.List;
import org.springframework.security.web.util.matcher.IpAddressMatcher;

/** Distinguishes public internet addresses from loopback, private, link-local, metadata and reserved ones. */
final class PublicAddresses {
    /** The reserved ranges, and last Azure's host agent, which is the only metadata service outside them. */
    private static final List<IpAddressMatcher> SPECIAL_V4 = ranges("""
            0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24
            192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3 168.63.129.16/32
            """);

    private static final IpAddressMatcher GLOBAL_V6 = new IpAddressMatcher("2000::/3");

    /** These ranges include Teredo and 6to4, which can carry any IPv4 address. */
    private static final List<IpAddressMatcher> SPECIAL_V6 = ranges("2001::/23 2001:db8::/32 2002::/16 3fff::/20");

    /** A network with only IPv6 reaches an IPv4 address by putting it after this prefix. */
    private static final IpAddressMatcher NAT64 = new IpAddressMatcher("64:ff9b::/96");

    private PublicAddresses() {}

    static boolean isPublic(InetAddress address) {
        String text = address.getHostAddress().replaceFirst("%.*", "");
        if (address instanceof Inet4Address) {
            return isInNone(SPECIAL_V4, text);
        }
        if (NAT64.matches(text)) {
            byte[] last = Arrays.copyOfRange(address.getAddress(), 12, 16);
            return isInNone(
                    SPECIAL_V4, "%d.%d.%d.%d".formatted(last[0] & 255, last[1] & 255, last[2] & 255, last[3] & 255));
        }
        return GLOBAL_V6.matches(text) && isInNone(SPECIAL_V6, text);
    }

    private static boolean isInNone(List<IpAddressMatcher> ranges, String address) {
        return ranges.stream().noneMatch(range -> range.matches(address));
    }

    private static List<IpAddressMatcher> ranges(String ranges) {
        return Lists.ofWords(ranges).stream().map(IpAddressMatcher::new).toList();
    }
}

package io.reviewloop.workspace.git;

import java.net.URI;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Parses the URL of a submodule or an LFS server. Only owner/name is kept, so no other host is ever contacted. */
final class RepositoryUrlParser {
    private static final Pattern URL = Pattern.compile(
            "(?i)(?<scheme>https?|git|ssh|git\\+ssh|ssh\\+git)://(?:[^/@]*@)?(?<host>[\\w.-]+)(?::(?<port>\\d{1,5}))?/(?<path>.*)");
    private static final Pattern SCP_LIKE = Pattern.compile("(?:[^/@:]*@)?(?<host>[\\w.-]+):/?(?<path>.*)");
    private static final Pattern NAME = Pattern.compile("(\\w[\\w.-]*/(?!\\.*(?:\\.git)?/*$)[\\w.-]+?)(?:\\.git)?/*");

    private RepositoryUrlParser() {}

    /** The owner/name in {@code address}, if that is a repository on the same host as {@code parentUrl}. */
    static Optional<String> resolve(String address, String parentUrl) {
        if (address.startsWith("./") || address.startsWith("../")) {
            return name(StringUtils.cleanPath(parentUrl.replaceFirst(".*/([^/]+/[^/]+)$", "$1") + "/" + address));
        }
        URI parent = URI.create(parentUrl);
        Matcher url = URL.matcher(address);
        if (url.matches()) {
            boolean web = url.group("scheme").toLowerCase(Locale.ROOT).startsWith("http");
            boolean samePort = !web || port(url.group("port")) == port(String.valueOf(parent.getPort()));
            return samePort ? nameOn(parent, url) : Optional.empty();
        }
        Matcher scpLike = SCP_LIKE.matcher(address);
        return scpLike.matches() ? nameOn(parent, scpLike) : Optional.empty();
    }

    private static int port(@Nullable String digits) {
        return digits == null || digits.equals("80") || digits.equals("443") ? -1 : Integer.parseInt(digits);
    }

    private static Optional<String> nameOn(URI parent, Matcher address) {
        String host = address.group("host").replaceFirst("(?i)^(?:www|ssh)\\.(?=github\\.com$)", "");
        return host.equalsIgnoreCase(parent.getHost()) ? name(address.group("path")) : Optional.empty();
    }

    private static Optional<String> name(String path) {
        return Optional.of(NAME.matcher(path)).filter(Matcher::matches).map(name -> name.group(1));
    }
}

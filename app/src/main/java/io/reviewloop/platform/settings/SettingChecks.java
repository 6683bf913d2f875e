package io.reviewloop.platform.settings;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.http.AllowedHost;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.regex.Pattern;

/** Checks that a Jakarta Validation annotation cannot express. A setting is named without {@code reviewloop.}. */
public final class SettingChecks {
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]");
    private static final Pattern SERVICE_SECRET =
            Pattern.compile("GITHUB_TOKEN|GH_TOKEN|REVIEWLOOP_\\w+|SPRING_DATASOURCE_\\w+");

    private SettingChecks() {}

    /** Whether data sent to the URL is safe from eavesdroppers. */
    public static boolean isHttpsOrLoopback(URI url) {
        return url.getScheme().equals("https")
                || LOOPBACK.matcher(url.getHost()).matches();
    }

    public static void requireVariables(String setting, List<String> entries) {
        for (String entry : entries) {
            String name = entry.split("=", 2)[0];
            require(name.matches("[A-Za-z_]\\w*"), setting, "has an entry that is neither NAME nor NAME=value.");
            require(
                    !SERVICE_SECRET.matcher(entry).matches(),
                    setting,
                    "would pass on %s, which is the service's own. Remove it, or give the program a value of its own with %s=value."
                            .formatted(name, name));
        }
    }

    public static void requireHosts(String setting, List<String> entries) {
        // Do not echo the entry, because it may be a pasted address with a password.
        require(
                entries.stream().allMatch(entry -> AllowedHost.parse(entry).isPresent()),
                setting,
                "has an entry that is neither a host nor host:port. Write it as example.com, *.example.com or 10.0.0.5:8081, with no scheme or path.");
    }

    public static void requirePaths(String setting, List<String> entries) {
        for (String path : entries) {
            require(
                    path.startsWith("/") || path.startsWith("~/"),
                    setting,
                    "has \"%s\". Start each path with / or ~/.".formatted(path));
        }
    }

    /** The error does not echo the value, because a URL can contain a secret. */
    public static URI requireHttpUrl(String setting, String value) {
        String remedy = "is not a web address. Give one that starts with https://.";
        try {
            var url = new URI(value.strip());
            require(
                    url.getHost() != null
                            && url.getPort() <= 65535
                            && ("https".equals(url.getScheme()) || "http".equals(url.getScheme())),
                    setting,
                    remedy);
            return url;
        } catch (URISyntaxException e) {
            throw invalid(setting, remedy);
        }
    }

    public static void require(boolean condition, String setting, String message) {
        if (!condition) {
            throw invalid(setting, message);
        }
    }

    private static Problem invalid(String setting, String what) {
        return Problem.invalid("reviewloop." + setting + " " + what);
    }
}

package io.reviewloop.github;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.TextFormat;
import java.net.URI;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The owner, repository name and number of a pull request on the configured host. */
public record PullRequestRef(String owner, String name, int number) {
    private static final String REPOSITORY = "(?<owner>[\\w-]{1,100})/(?<name>(?!\\.\\.?[/#])[\\w.-]{1,100})";
    private static final String NUMBER = "(?<number>[1-9]\\d{0,8})";
    private static final Pattern SHORT = Pattern.compile(REPOSITORY + "#" + NUMBER);
    private static final Pattern URL = Pattern.compile(
            "(?:https?://)?(?<host>[\\w.:\\[\\]-]+)/" + REPOSITORY + "/pull/" + NUMBER
                    + "(?:\\.diff|\\.patch|[/?#]\\S*)?",
            Pattern.CASE_INSENSITIVE);

    /** Parses a URL or the short form, as people paste them. A URL must be on the host {@code web}. */
    public static PullRequestRef parse(String pasted, URI web) {
        String text = pasted.replaceAll("[\\h\\u200B\\uFEFF]", " ").strip();
        Matcher shortForm = SHORT.matcher(text);
        if (shortForm.matches()) {
            return of(shortForm);
        }
        Matcher url = URL.matcher(text);
        if (!url.matches()) {
            throw Problem.invalid(
                    "\"%s\" is not a pull request. Give its URL, such as %s/owner/repo/pull/12, or owner/repo#12."
                            .formatted(TextFormat.truncate(text, 200), web));
        }
        String host = url.group("host");
        if (!host.equalsIgnoreCase(web.getAuthority()) && !host.equalsIgnoreCase("www." + web.getAuthority())) {
            throw Problem.invalid(
                    "That pull request is on %s, but this service works with %s. Register it with a service whose reviewloop.github.url is that host."
                            .formatted(TextFormat.truncate(host, 200), web.getAuthority()));
        }
        return of(url);
    }

    private static PullRequestRef of(Matcher match) {
        return new PullRequestRef(match.group("owner"), match.group("name"), Integer.parseInt(match.group("number")));
    }

    public String repository() {
        return owner + "/" + name;
    }

    @Override
    public String toString() {
        return repository() + "#" + number;
    }
}

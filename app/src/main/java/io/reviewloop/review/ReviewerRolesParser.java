package io.reviewloop.review;

import io.reviewloop.platform.Lists;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.platform.settings.SpellingSuggester;
import io.reviewloop.review.ReviewerRoles.Entry;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads the lines under {@code reviewers}, for the service's settings and for a repository's file. */
public final class ReviewerRolesParser {
    private static final Pattern LOGIN = Pattern.compile("[a-z0-9][a-z0-9_-]{0,99}");

    private ReviewerRolesParser() {}

    /** Adds a reviewer by its key, name or login. Throws a {@link Problem} that says how to correct the line. */
    public static ReviewerRoles add(ReviewerRoles roles, String name, ReviewerRole role) {
        String login = name.toLowerCase(Locale.ROOT).replaceFirst("\\[bot]$", "");
        String shown = TextFormat.truncate(TextFormat.oneLine(name), 60);
        if (!LOGIN.matcher(login).matches()) {
            throw Problem.invalid(
                    "`%s` is not a bot's login. Write it as GitHub shows it, without an @, as in `sonarqubecloud`."
                            .formatted(shown));
        }
        Entry entry = Reviewers.named(login)
                .map(reviewer -> Entry.of(reviewer, role))
                .orElseGet(() -> new Entry(login, role, null));
        if (entry.profile() == null && role.isAwaited()) {
            List<String> keys = Reviewers.all().stream().map(Reviewer::key).toList();
            String remedy = SpellingSuggester.findClosest(login, keys)
                    .map("Did you mean `%s`?"::formatted)
                    .orElse("Use `answer` or `ignore` for it, or one of " + String.join(", ", keys) + ".");
            throw Problem.invalid(
                    "`%s` cannot be %s, because ReviewLoop cannot request that bot or tell when it has finished. %s"
                            .formatted(shown, role.label(), remedy));
        }
        if (roles.find(entry.login()).isPresent()) {
            throw Problem.invalid("%s is listed twice. Keep one line for it.".formatted(entry.name()));
        }
        return new ReviewerRoles(Lists.concat(roles.entries(), List.of(entry)));
    }
}

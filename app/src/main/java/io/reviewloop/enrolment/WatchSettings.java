package io.reviewloop.enrolment;

import static io.reviewloop.platform.settings.SettingChecks.require;
import static java.util.Objects.requireNonNullElse;

import io.reviewloop.loop.Loop;
import io.reviewloop.loop.Mode;
import io.reviewloop.review.Effort;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The {@code reviewloop.watch.NAME.*} settings of one watch rule. */
public record WatchSettings(
        @DefaultValue List<String> repositories,
        @Nullable List<String> labels,
        @Nullable List<String> authors,
        @Nullable Boolean strangers,
        @Nullable Duration lookBack,
        @Nullable Mode mode,
        @Nullable Effort effort,
        @Nullable Boolean follow,
        @Nullable Boolean singleIteration) {

    private static final Duration MAX_LOOK_BACK = Duration.ofDays(3650);

    /** Returns one watch rule for each configured repository. */
    public Stream<WatchRule> rules(String name) {
        var options = new Loop.Options(
                requireNonNullElse(mode, Mode.AUTO),
                requireNonNullElse(singleIteration, false),
                effort,
                requireNonNullElse(follow, false),
                false);
        return stripped(repositories).stream()
                .map(repository -> new WatchRule(
                        name,
                        repository,
                        stripped(labels),
                        stripped(authors),
                        requireNonNullElse(strangers, false),
                        requireNonNullElse(lookBack, Duration.ZERO),
                        options));
    }

    private static List<String> stripped(@Nullable List<String> values) {
        return values == null
                ? List.of()
                : values.stream().map(String::strip).distinct().toList();
    }

    public void check(String name) {
        String prefix = "watch." + name + ".";
        require(
                !repositories.isEmpty(),
                prefix + "repositories",
                "is not set. List the repositories to watch, as owner/name or owner/*.");
        checkEach(
                prefix + "repositories",
                repositories,
                "[\\w-]{1,100}/([\\w.-]{1,100}|\\*)",
                "Write owner/name or owner/*.");
        checkEach(prefix + "labels", labels, "\\P{Cc}+", "Give a label's name.");
        checkEach(
                prefix + "authors",
                authors,
                "[\\w-]+(\\[bot])?",
                "Give a login without the @, such as octocat or dependabot[bot].");
        require(
                lookBack == null || (!lookBack.isNegative() && lookBack.compareTo(MAX_LOOK_BACK) <= 0),
                prefix + "look-back",
                "must be from 0s to 3650d.");
    }

    private static void checkEach(String setting, @Nullable List<String> values, String pattern, String remedy) {
        // An empty list can come from an environment variable that was never filled in.
        require(
                values == null || !values.isEmpty(),
                setting,
                "is empty, so the rule would match every pull request. Fill it in, or remove it.");
        stripped(values)
                .forEach(value -> require(value.matches(pattern), setting, "has \"%s\". %s".formatted(value, remedy)));
    }
}

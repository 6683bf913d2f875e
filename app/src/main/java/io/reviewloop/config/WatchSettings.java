package io.reviewloop.config;

import static io.reviewloop.config.SettingValues.require;
import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.Effort;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Mode;
import io.reviewloop.model.WatchRule;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** One rule of {@code reviewloop.watch.NAME.*}. */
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

    private static final Duration LONGEST_LOOK_BACK = Duration.ofDays(3650);

    /** One for each of its repositories. */
    Stream<WatchRule> rules(String name) {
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

    void check(String name) {
        String prefix = "watch." + name + ".";
        require(
                !repositories.isEmpty(),
                prefix + "repositories",
                "is not set. List the repositories to watch, as owner/name or owner/*.");
        each(
                prefix + "repositories",
                repositories,
                "[\\w-]{1,100}/([\\w.-]{1,100}|\\*)",
                "Write owner/name or owner/*.");
        each(prefix + "labels", labels, "\\P{Cc}+", "Give a label's name.");
        each(
                prefix + "authors",
                authors,
                "[\\w-]+(\\[bot])?",
                "Give a login without the @, such as octocat or dependabot[bot].");
        require(
                lookBack == null || (!lookBack.isNegative() && lookBack.compareTo(LONGEST_LOOK_BACK) <= 0),
                prefix + "look-back",
                "must be from 0s to 3650d.");
    }

    private static void each(String setting, @Nullable List<String> values, String pattern, String remedy) {
        // As when it comes from a variable that was never filled in.
        require(
                values == null || !values.isEmpty(),
                setting,
                "is empty, so the rule would match every pull request. Fill it in, or remove it.");
        stripped(values)
                .forEach(value -> require(value.matches(pattern), setting, "has \"%s\". %s".formatted(value, remedy)));
    }
}

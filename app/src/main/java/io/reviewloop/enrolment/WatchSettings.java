package io.reviewloop.enrolment;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.loop.Loop;
import io.reviewloop.loop.Mode;
import io.reviewloop.review.Effort;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.validator.constraints.time.DurationMax;
import org.hibernate.validator.constraints.time.DurationMin;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The {@code reviewloop.watch.NAME.*} settings of one watch rule. */
public record WatchSettings(
        @DefaultValue @NotEmpty(message = NO_REPOSITORIES)
        List<@Pattern(regexp = "[\\w-]{1,100}/([\\w.-]{1,100}|\\*)", message = REPOSITORY) String> repositories,

        @Size(min = 1, message = EMPTY) @Nullable List<@Pattern(regexp = "\\P{Cc}+", message = LABEL) String> labels,

        @Size(min = 1, message = EMPTY) @Nullable
        List<@Pattern(regexp = "[\\w-]+(\\[bot])?", message = AUTHOR) String> authors,

        @Nullable Boolean strangers,

        @DurationMin(message = LOOK_BACK) @DurationMax(days = 3650, message = LOOK_BACK) @Nullable
        Duration lookBack,

        @Nullable Mode mode,
        @Nullable Effort effort,
        @Nullable Boolean follow,
        @Nullable Boolean singleIteration) {

    /** An empty list can come from an environment variable that was never filled in. */
    private static final String EMPTY =
            "is empty, so the rule would match every pull request. Fill it in, or remove it.";

    private static final String NO_REPOSITORIES =
            "is not set. List the repositories to watch, as owner/name or owner/*.";
    private static final String REPOSITORY = "has \"${validatedValue}\". Write owner/name or owner/*.";
    private static final String LABEL = "has \"${validatedValue}\". Give a label's name.";
    private static final String AUTHOR =
            "has \"${validatedValue}\". Give a login without the @, such as octocat or dependabot[bot].";
    private static final String LOOK_BACK = "must be from 0s to 3650d.";

    public WatchSettings {
        repositories = stripped(repositories);
        labels = labels == null ? null : stripped(labels);
        authors = authors == null ? null : stripped(authors);
    }

    public Stream<WatchRule> rules(String name) {
        var options = new Loop.Options(
                requireNonNullElse(mode, Mode.AUTO),
                requireNonNullElse(singleIteration, false),
                effort,
                requireNonNullElse(follow, false),
                false);
        boolean anybody = requireNonNullElse(strangers, false);
        Duration past = requireNonNullElse(lookBack, Duration.ZERO);
        return repositories.stream()
                .map(each -> new WatchRule(name, each, stripped(labels), stripped(authors), anybody, past, options));
    }

    private static List<String> stripped(@Nullable List<String> values) {
        return values == null
                ? List.of()
                : values.stream().map(String::strip).distinct().toList();
    }
}

package io.reviewloop.review.profile;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.BundledResources;
import io.reviewloop.platform.messages.ReviewerFiles;
import io.reviewloop.review.BotActivity;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.review.ReviewerState;
import io.reviewloop.review.ReviewerState.Kind;
import io.reviewloop.review.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * Runs the samples in {@code reviewers/samples} through their profiles. In a sample, {@code $HEAD} and {@code $SHORT}
 * stand for the head, and {@code $OLD} for an earlier commit.
 */
class BotProfileTest {
    private static final String HEAD = "a1b2c3d4e5".repeat(4);
    private static final String OLD = "0f9e8d7c6b".repeat(4);
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final int MAX_BODY_LENGTH = 65_536;
    private static final JsonMapper STRICT = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    /**
     * What a bot has written, and how that must be read.
     *
     * @param limitedFor when a limit ends, counted from minute 0
     * @param report what the first review's body holds
     * @param severities the severity of each of these comments
     */
    record Sample(
            String name,
            @Nullable List<Item> reviews,
            @Nullable List<Item> comments,
            @Nullable List<Item> checks,
            @Nullable List<Item> reactions,
            Kind state,
            @Nullable Duration limitedFor,
            @Nullable Report report,
            @Nullable Map<String, @Nullable Severity> severities) {}

    /** An {@code old} item was written when the earlier commit was the head. */
    record Item(String text, int minute, boolean old, int threads, boolean running) {
        String body() {
            String head = old ? OLD : HEAD;
            return text.replace("$HEAD", head)
                    .replace("$SHORT", head.substring(0, 10))
                    .replace("$OLD", OLD);
        }

        Instant at() {
            return START.plusSeconds(60L * minute);
        }
    }

    /** {@code hidden} counts the findings that the body announces, and that cannot be read. */
    record Report(
            boolean unreadable,
            @Nullable Integer inline,
            int hidden,
            @Nullable List<String> unknownParts,
            List<Entry> findings) {}

    record Entry(String at, @Nullable Severity severity, String ends) {}

    /** Greptile's profile exists only in the tests. */
    static Stream<BotProfile> profiles() {
        return Stream.concat(
                ReviewerFiles.profiles(BotProfile.class).stream(),
                Stream.of(ReviewerFiles.profile("greptile", BotProfile.class)));
    }

    private static Stream<Sample> samplesOf(BotProfile profile) {
        Object values = new Yaml().load(BundledResources.read("reviewers/samples/" + profile.key() + ".yml"));
        return Stream.of(STRICT.convertValue(values, Sample[].class));
    }

    static Stream<Arguments> samples() {
        return profiles()
                .flatMap(profile -> samplesOf(profile)
                        .map(sample -> argumentSet(profile.key() + ": " + sample.name(), profile, sample)));
    }

    static Stream<Arguments> namedProfiles() {
        return profiles().map(profile -> argumentSet(profile.key(), profile));
    }

    @ParameterizedTest
    @MethodSource("samples")
    void eachSampleIsReadAsItSays(BotProfile profile, Sample sample) {
        ReviewerState state = stateOf(profile, sample, text -> text);

        assertThat(state.kind()).isEqualTo(sample.state());
        assertThat(stateOf(profile, sample, text -> text.replace("\n", "\r\n"))).isEqualTo(state);
        if (state instanceof ReviewerState.Limited limited) {
            assertThat(limited.until()).isEqualTo(sample.limitedFor() == null ? null : START.plus(sample.limitedFor()));
        }
        if (sample.report() != null) {
            assertReport(profile.read(sample.reviews().get(0).body()), sample.report());
        }
        if (sample.severities() != null) {
            sample.severities()
                    .forEach((comment, severity) -> assertThat(
                                    profile.severityOf(comment).orElse(null))
                            .as(comment)
                            .isEqualTo(severity));
        }
    }

    private static void assertReport(ReviewReport report, Report expected) {
        assertThat(report instanceof ReviewReport.Unreadable).as("unreadable").isEqualTo(expected.unreadable());
        assertThat(report.bodyFindings()).zipSatisfy(expected.findings(), (finding, entry) -> {
            assertThat(finding.path() + ":" + finding.line()).isEqualTo(entry.at());
            assertThat(finding.severity()).isEqualTo(entry.severity());
            assertThat(finding.text()).endsWith(entry.ends());
        });
        if (report instanceof ReviewReport.Parsed parsed) {
            assertThat(parsed.inlineCount()).isEqualTo(expected.inline());
            assertThat(parsed.statedBodyFindings())
                    .isEqualTo(expected.findings().size() + expected.hidden());
            assertThat(parsed.unknownParts()).isEqualTo(requireNonNullElse(expected.unknownParts(), List.of()));
        }
    }

    @ParameterizedTest
    @MethodSource("namedProfiles")
    void cleanTextIsNotCleanWhenItIsQuotedOrNamesAnotherCommit(BotProfile profile) {
        List<Sample> clean = samplesOf(profile)
                .filter(sample -> sample.state() == Kind.CLEAN)
                .toList();
        List<UnaryOperator<String>> quotations = List.of(
                text -> "````\n" + text + "\n````",
                text -> "~~~\n" + text,
                text -> text.replaceAll("(?m)^", "> "),
                text -> text.indent(4),
                text -> "It would say `" + text.replace('\n', ' ') + "` here.");

        assertThat(clean).isNotEmpty().allSatisfy(sample -> {
            for (UnaryOperator<String> quote : quotations) {
                assertThat(stateOf(profile, sample, quote).kind()).isNotEqualTo(Kind.CLEAN);
            }
            var withoutChecks = new Sample(
                    "", sample.reviews(), sample.comments(), null, sample.reactions(), Kind.CLEAN, null, null, null);
            assertThat(stateOf(profile, withoutChecks, text -> text.replace(HEAD.substring(0, 10), "9".repeat(10)))
                            .kind())
                    .isNotEqualTo(Kind.CLEAN);
        });
    }

    @ParameterizedTest
    @MethodSource("namedProfiles")
    void aProfileHasNoUnknownKeyAndListsItsRequestAsATrigger(BotProfile profile) {
        Map<String, Object> values = new Yaml().load(BundledResources.read("reviewers/" + profile.key() + ".yml"));

        assertThat(STRICT.convertValue(values, BotProfile.class).triggers()).anyMatch(profile.request()::contains);
        assertThat(profile.signals())
                .filteredOn(signal -> signal.state() == Kind.SKIPPED || signal.state() == Kind.FAILED)
                .noneMatch(signal -> signal.notice().isEmpty());
    }

    /** A pattern that backtracks takes minutes on these, and one that recurses overflows the stack. */
    @ParameterizedTest
    @MethodSource("namedProfiles")
    void theLongestBodiesAreReadQuickly(BotProfile profile) {
        String opening = samplesOf(profile)
                .flatMap(sample -> items(sample.comments()))
                .map(Item::body)
                .findFirst()
                .orElse("");
        assertTimeoutPreemptively(
                Duration.ofSeconds(20),
                () -> Stream.of(
                                " ",
                                "> ",
                                "`",
                                "*",
                                "_a_ | ",
                                "<!--",
                                "<summary>",
                                "<details>\n",
                                "`1`: a\n",
                                "\n",
                                "```\n",
                                "<!-- codex-review-state:v1 {\"code_review\":{",
                                "**Nitpick comments (9999)**\n")
                        .map(part -> (opening + part.repeat(MAX_BODY_LENGTH / part.length()))
                                .substring(0, MAX_BODY_LENGTH - 64))
                        .forEach(body -> {
                            List<Item> one = List.of(new Item(body, 0, false, 1, false));
                            var sample = new Sample("", one, one, one, null, Kind.UNKNOWN, null, null, null);
                            assertThat(stateOf(profile, sample, text -> text).kind())
                                    .isNotEqualTo(Kind.CLEAN);
                            assertThat(profile.read(body).bodyFindings()).isEmpty();
                            assertThat(profile.severityOf(body)).isEmpty();
                        }));
    }

    private static ReviewerState stateOf(BotProfile profile, Sample sample, UnaryOperator<String> edit) {
        String check = profile.checks().stream().findFirst().orElse("");
        return profile.stateOf(new BotActivity(
                new CommitId(HEAD),
                items(sample.reviews())
                        .map(item -> new BotActivity.PostedReview(
                                "review",
                                new CommitId(item.old() ? OLD : HEAD),
                                item.at(),
                                edit.apply(item.body()),
                                item.threads()))
                        .toList(),
                items(sample.comments())
                        .map(item -> new BotActivity.Comment("comment", START, item.at(), edit.apply(item.body())))
                        .toList(),
                items(sample.checks())
                        .map(item -> new BotActivity.Check(
                                check, item.running(), edit.apply(item.body()), "check", item.at()))
                        .toList(),
                items(sample.reactions())
                        .map(item -> new BotActivity.Reaction(item.text(), item.at()))
                        .toList()));
    }

    private static Stream<Item> items(@Nullable List<Item> items) {
        return items == null ? Stream.empty() : items.stream();
    }
}

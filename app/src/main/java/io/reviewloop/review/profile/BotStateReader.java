package io.reviewloop.review.profile;

import static java.util.Comparator.comparing;

import io.reviewloop.review.BotActivity;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.review.ReviewerState;
import io.reviewloop.review.ReviewerState.Kind;
import io.reviewloop.review.ReviewerState.Source;
import io.reviewloop.review.profile.Signal.Place;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides a bot's state for the head, from its profile and everything that it has written. */
record BotStateReader(BotProfile profile, BotActivity activity) {
    private static final Pattern TIME_PART = Pattern.compile("(\\d{1,5}) (day|hour|minute|second)");
    private static final Pattern COMMIT = Pattern.compile("\\p{XDigit}{7,64}");

    /** A bot reports one event in several places, within this time. The first of these states is the most telling. */
    private static final Duration SAME_EVENT = Duration.ofSeconds(30);

    private static final List<Kind> NOTICES = List.of(Kind.LIMITED, Kind.SKIPPED, Kind.FAILED, Kind.UNKNOWN);

    /**
     * What one review, comment, check or reaction says.
     *
     * @param scope which commit it is about
     */
    private record Statement(
            Place place,
            Kind kind,
            Scope scope,
            Source source,
            String notice,
            @Nullable Instant until) {

        boolean isResult() {
            return kind == Kind.CLEAN || kind == Kind.FINDINGS;
        }

        Statement as(Kind other) {
            return new Statement(place, other, scope, source, notice, until);
        }

        Instant at() {
            return source.at();
        }
    }

    private enum Scope {
        HEAD,
        OTHER_COMMIT,
        NO_COMMIT
    }

    ReviewerState read() {
        List<Statement> all = statements();
        List<Statement> current = all.stream()
                .filter(statement -> statement.kind() != Kind.NOT_ASKED && isCurrent(statement, all))
                .toList();
        if (isRunning(current)) {
            return new ReviewerState.Running();
        }
        Optional<Statement> findings = latest(current, Kind.FINDINGS);
        if (findings.isPresent() && activity.reviews().stream().anyMatch(this::isOfHead)) {
            return new ReviewerState.Findings(findings.get().source());
        }
        // A review that cannot be read may hold findings, whatever a summary or a check says.
        boolean unreadReview =
                current.stream().anyMatch(each -> each.kind() == Kind.UNKNOWN && each.place() == Place.REVIEW);
        // An edit does not show when a result was written, so the one that is surely the newest stands for all.
        Optional<Statement> clean = current.stream()
                .filter(each -> each.kind() == Kind.CLEAN)
                .max(comparing(each -> each.source().createdAt()));
        if (clean.isPresent() && findings.isEmpty() && !unreadReview) {
            return new ReviewerState.Clean(clean.get().source());
        }
        // The loop waits for findings that are announced but not visible, and raises a doubt if they never show.
        return notice(current)
                .or(() -> findings.map(found -> new ReviewerState.Findings(found.source())))
                .orElseGet(ReviewerState.NotAsked::new);
    }

    /** What names no commit counts until the bot's next result. */
    private static boolean isCurrent(Statement statement, List<Statement> all) {
        if (statement.scope() != Scope.NO_COMMIT) {
            return statement.scope() == Scope.HEAD;
        }
        // A bot can leave its reaction in place for good, so anything that it has written since overrides that.
        return statement.place() == Place.REACTION
                ? all.stream()
                        .noneMatch(other ->
                                other.place() != Place.REACTION && !other.at().isBefore(statement.at()))
                : all.stream().noneMatch(other -> other.isResult() && other.at().isAfter(statement.at()));
    }

    /** A bot also shows that it is running while it reviews a head again. That display can hang. */
    private static boolean isRunning(List<Statement> current) {
        return latest(current, Kind.RUNNING)
                .filter(running -> current.stream()
                        .noneMatch(other ->
                                other.kind() != Kind.UNKNOWN && other.at().isAfter(running.at())))
                .isPresent();
    }

    private static Optional<ReviewerState> notice(List<Statement> current) {
        List<Statement> notices =
                current.stream().filter(each -> NOTICES.contains(each.kind())).toList();
        return notices.stream().max(comparing(Statement::at)).map(newest -> {
            Statement best = notices.stream()
                    .filter(each -> !each.at().plus(SAME_EVENT).isBefore(newest.at()))
                    .min(comparing((Statement each) -> NOTICES.indexOf(each.kind()))
                            .thenComparing(each -> each.until() == null)
                            .thenComparing(comparing(Statement::at).reversed()))
                    .orElse(newest);
            var source = new Source(best.source().url(), newest.at());
            return switch (best.kind()) {
                case LIMITED -> new ReviewerState.Limited(source, best.until());
                case SKIPPED -> new ReviewerState.Skipped(source, best.notice());
                case FAILED -> new ReviewerState.Failed(source, best.notice());
                default -> new ReviewerState.Unknown(source);
            };
        });
    }

    private static Optional<Statement> latest(List<Statement> statements, Kind kind) {
        return statements.stream().filter(each -> each.kind() == kind).max(comparing(Statement::at));
    }

    private List<Statement> statements() {
        List<Statement> all = new ArrayList<>();
        activity.reviews().forEach(review -> all.add(ofReview(review)));
        activity.comments().forEach(comment -> all.add(ofComment(comment)));
        activity.checks().stream()
                .filter(check -> profile.ownsCheck(check.name()))
                .forEach(check -> all.add(ofCheck(check)));
        activity.reactions().forEach(reaction -> all.add(ofReaction(reaction)));
        return all;
    }

    private boolean isOfHead(BotActivity.PostedReview review) {
        return activity.head().equals(review.commit());
    }

    /**
     * After a force-push, GitHub can point an old review at the new head. So a review is clean only if its own text
     * names the head, and never counts if that text names another commit.
     */
    private Statement ofReview(BotActivity.PostedReview review) {
        var source = new Source(review.url(), review.submittedAt());
        Optional<Statement> known = match(Place.REVIEW, review.body(), source);
        Kind kind = known.map(Statement::kind).orElse(Kind.UNKNOWN);
        Scope named = known.map(Statement::scope).orElse(Scope.NO_COMMIT);
        if (!isOfHead(review) || named == Scope.OTHER_COMMIT) {
            return new Statement(Place.REVIEW, kind, Scope.OTHER_COMMIT, source, "", null);
        }
        if (kind == Kind.CLEAN && (review.threads() > 0 || !listsNothing(profile.read(review.body())))) {
            kind = Kind.FINDINGS;
        } else if (kind == Kind.CLEAN && named == Scope.NO_COMMIT) {
            kind = Kind.UNKNOWN;
        }
        return new Statement(
                Place.REVIEW,
                kind,
                Scope.HEAD,
                source,
                known.map(Statement::notice).orElse(""),
                null);
    }

    private static boolean listsNothing(ReviewReport report) {
        return report instanceof ReviewReport.Parsed parsed
                && parsed.statedBodyFindings() == 0
                && parsed.unknownParts().isEmpty();
    }

    private Statement ofComment(BotActivity.Comment comment) {
        var source = new Source(comment.url(), comment.updatedAt(), comment.createdAt());
        boolean namesHead = comment.body().contains(activity.head().abbreviated());
        return match(Place.COMMENT, comment.body(), source)
                .map(known -> known.isResult() && known.scope() == Scope.NO_COMMIT ? known.as(Kind.UNKNOWN) : known)
                .orElseGet(() -> new Statement(
                        Place.COMMENT, namesHead ? Kind.UNKNOWN : Kind.NOT_ASKED, Scope.HEAD, source, "", null));
    }

    /** A check belongs to its commit, so its text need not name one. */
    private Statement ofCheck(BotActivity.Check check) {
        var source = new Source(check.url(), check.at());
        Optional<Statement> known = check.running() ? Optional.empty() : match(Place.CHECK, check.text(), source);
        return known.map(found ->
                        new Statement(Place.CHECK, found.kind(), Scope.HEAD, source, found.notice(), found.until()))
                .orElseGet(() -> new Statement(
                        Place.CHECK, check.running() ? Kind.RUNNING : Kind.UNKNOWN, Scope.HEAD, source, "", null));
    }

    private Statement ofReaction(BotActivity.Reaction reaction) {
        var source = new Source("", reaction.at());
        return match(Place.REACTION, reaction.content(), source)
                .filter(known -> known.kind() == Kind.RUNNING)
                .orElseGet(() -> new Statement(Place.REACTION, Kind.NOT_ASKED, Scope.NO_COMMIT, source, "", null));
    }

    /** The first signal that matches and names no other commit, or else the first that matches. */
    private Optional<Statement> match(Place place, String markdown, Source source) {
        String text = BotText.outsideCode(markdown);
        List<Statement> matches = profile.signals().stream()
                .filter(signal -> signal.matches(place, text))
                .map(signal -> new Statement(
                        place,
                        signal.state(),
                        scopeOf(signal.commitsIn(text)),
                        source,
                        signal.notice(),
                        signal.state() == Kind.LIMITED ? endOfWait(text, source.at()) : null))
                .toList();
        return matches.stream()
                .takeWhile(each -> each.kind() != Kind.NOT_ASKED)
                .filter(each -> each.scope() != Scope.OTHER_COMMIT)
                .findFirst()
                .or(() -> matches.stream().findFirst());
    }

    private Scope scopeOf(List<String> commits) {
        if (commits.isEmpty()) {
            return Scope.NO_COMMIT;
        }
        boolean allHead = commits.stream()
                .allMatch(commit -> COMMIT.matcher(commit).matches()
                        && activity.head().value().startsWith(commit));
        return allHead ? Scope.HEAD : Scope.OTHER_COMMIT;
    }

    private @Nullable Instant endOfWait(String text, Instant writtenAt) {
        return Stream.ofNullable(profile.waitTime())
                .flatMap(line -> line.valuesIn(text))
                .limit(1)
                .flatMap(time -> TIME_PART.matcher(time).results())
                .map(part -> unit(part.group(2)).multipliedBy(Long.parseLong(part.group(1))))
                .reduce(Duration::plus)
                .map(writtenAt::plus)
                .orElse(null);
    }

    private static Duration unit(String name) {
        return switch (name) {
            case "day" -> Duration.ofDays(1);
            case "hour" -> Duration.ofHours(1);
            case "minute" -> Duration.ofMinutes(1);
            default -> Duration.ofSeconds(1);
        };
    }
}

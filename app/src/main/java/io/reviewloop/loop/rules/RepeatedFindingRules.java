package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.loop.StoredLoop;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.workspace.FileDiff;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Decides a finding that was raised before. Without a judge, only the same text in the same place counts as a repeat,
 * because one changed word can describe another defect. In other cases the judge is shown the most similar earlier
 * findings.
 */
public final class RepeatedFindingRules {
    private static final int MAX_CANDIDATES = 5;
    private static final int NEAR_LINES = 20;
    private static final double MIN_SIMILARITY = 0.15;

    /** A finding is compared with only the latest answered ones, since all pairs would take quadratic time. */
    private static final int MAX_COMPARED = 500;

    /** Gives the changes to the earlier finding's file between the two reviews, if there are known ones. */
    public interface FileChangeLookup {
        Optional<FileDiff> between(Finding earlier, Finding later);
    }

    /** The decision on a repeated finding. {@code note} tells the fixer what was tried before. */
    public record RepeatDecision(Finding earlier, Decision decision, String note) {}

    private RepeatedFindingRules() {}

    /**
     * Decides a finding with the same text and place as an earlier one. {@code overview} gives what a review's overview
     * says about a finding, since anything new there is for the judge.
     */
    public static Optional<RepeatDecision> decideExactRepeat(
            Finding finding, StoredLoop stored, FileChangeLookup fileChanges, Function<Finding, String> overview) {
        String entry = TextFormat.oneLine(overview.apply(finding));
        String text = TextFormat.oneLine(finding.remark().body());
        return earlierAnswered(finding, stored).stream()
                .filter(earlier -> TextFormat.oneLine(earlier.remark().body()).equals(text)
                        && isInSamePlace(earlier, finding, fileChanges))
                .filter(earlier -> entry.isEmpty()
                        || entry.equals(text)
                        || entry.equals(TextFormat.oneLine(overview.apply(earlier))))
                .reduce((first, next) -> next.isRepeat() && !first.isRepeat() ? first : next)
                .flatMap(earlier -> asRepeatOf(earlier, finding, stored));
    }

    /**
     * Returns the findings that this one may repeat, the most similar first. A finding in a review's body may also
     * restate a thread of the same review, and any finding may make the same point as another reviewer's.
     */
    public static List<Finding> candidates(Finding finding, StoredLoop stored) {
        record Candidate(Finding finding, double similarity) {}
        Words words = Words.of(finding.remark().body());
        List<Finding> siblings = stored.findings(
                other -> (isThreadOfSameReview(other, finding) || SamePointRules.mayMerge(other, finding, stored))
                        && mayBeRepeat(finding, stored));
        return Stream.concat(earlierAnswered(finding, stored).stream(), siblings.stream())
                .filter(earlier -> !earlier.isRepeat() || siblings.contains(earlier))
                .map(earlier -> new Candidate(
                        earlier,
                        proximityScore(earlier.remark(), finding.remark())
                                + Words.of(earlier.remark().body()).overlap(words)))
                .filter(candidate -> candidate.similarity() >= MIN_SIMILARITY
                        || finding.remark().path().isEmpty())
                .sorted(Comparator.comparingDouble(Candidate::similarity)
                        .thenComparingLong(candidate -> candidate.finding().id())
                        .reversed())
                .limit(MAX_CANDIDATES)
                .map(Candidate::finding)
                .toList();
    }

    /** Returns the decision for a repeat, or empty if the earlier decision does not settle it. */
    public static Optional<RepeatDecision> asRepeatOf(Finding earlier, Finding later, StoredLoop stored) {
        if (isThreadOfSameReview(earlier, later) || (later.isAboutWholeReview() && earlier.needsYou())) {
            String rationale = "This repeats another finding, and is dealt with there: "
                    + earlier.remark().url();
            return Optional.of(new RepeatDecision(
                    earlier, new Decision(Action.DECLINE, BuiltInRule.DUPLICATE.id(), rationale), ""));
        }
        return earlier.isFixed() && !earlier.needsYou() ? afterFix(earlier, later, stored) : referToEarlier(earlier);
    }

    private static boolean mayBeRepeat(Finding finding, StoredLoop stored) {
        return stored.isFromReviewer(finding) && finding.threadState().latest() == null && finding.revision() == 0;
    }

    private static boolean isThreadOfSameReview(Finding other, Finding finding) {
        return other.remark().hasThread()
                && !finding.remark().hasThread()
                && Objects.equals(other.remark().reviewId(), finding.remark().reviewId());
    }

    /** Duplicates have no decision of their own, and accepted advice does not settle any specific finding. */
    private static List<Finding> earlierAnswered(Finding finding, StoredLoop stored) {
        if (!mayBeRepeat(finding, stored)) {
            return List.of();
        }
        List<Finding> answered = stored.findings(earlier -> earlier.answer() != null
                && isFromEarlierReview(earlier, finding, stored)
                && stored.isFromReviewer(earlier)
                && !earlier.isDecidedByRule(BuiltInRule.DUPLICATE)
                && (finding.isAboutWholeReview() || !earlier.isAboutWholeReview()));
        return answered.subList(Math.max(0, answered.size() - MAX_COMPARED), answered.size());
    }

    /** Where heads are counted, one round can have several reviews. */
    private static boolean isFromEarlierReview(Finding earlier, Finding finding, StoredLoop stored) {
        return earlier.remark().round() < finding.remark().round()
                || (stored.countedHeads().isPresent()
                        && earlier.id() < finding.id()
                        && !Objects.equals(
                                earlier.remark().reviewId(), finding.remark().reviewId()));
    }

    private static boolean isInSamePlace(Finding earlier, Finding later, FileChangeLookup fileChanges) {
        Finding.Remark then = earlier.remark();
        Optional<FileDiff> move = then.path().isEmpty() ? Optional.empty() : fileChanges.between(earlier, later);
        Integer line = then.line();
        if (line != null && move.isPresent()) {
            line = move.get().mapLine(line);
        }
        return move.map(FileDiff::path)
                        .orElse(then.path())
                        .equals(later.remark().path())
                && Objects.equals(line, later.remark().line());
    }

    private static double proximityScore(Finding.Remark one, Finding.Remark other) {
        if (!one.path().equals(other.path())) {
            return 0;
        }
        boolean near = one.line() != null && other.line() != null && Math.abs(one.line() - other.line()) <= NEAR_LINES;
        return near ? 0.5 : 0.25;
    }

    private static Optional<RepeatDecision> referToEarlier(Finding earlier) {
        // Somebody who resolved an escalation considered it handled, so its return is treated as a new finding.
        if (!earlier.is(Action.DECLINE) && !earlier.needsYou()) {
            return Optional.empty();
        }
        Action action = earlier.is(Action.DECLINE) ? Action.DECLINE : Action.ESCALATE;
        return Optional.of(new RepeatDecision(
                earlier,
                new Decision(
                        action,
                        BuiltInRule.REPEAT.id(),
                        "This was raised in round %d too, and %s then: %s"
                                .formatted(
                                        earlier.remark().round(),
                                        action == Action.DECLINE ? "declined" : "escalated",
                                        requireNonNull(earlier.answer()).url())),
                ""));
    }

    private static Optional<RepeatDecision> afterFix(Finding earlier, Finding later, StoredLoop stored) {
        boolean reviewedBeforeFix = stored.changes().stream()
                .anyMatch(change -> change.includes(earlier)
                        && change.round() >= later.remark().round());
        if (reviewedBeforeFix) {
            return Optional.empty();
        }
        String url = requireNonNull(earlier.answer()).url();
        if (earlier.isDecidedByRule(BuiltInRule.FIX_FAILED)) {
            return Optional.of(new RepeatDecision(
                    earlier,
                    BuiltInRule.FIX_FAILED.escalate("This was fixed twice, and %s still raises it. The last try: %s"
                            .formatted(later.remark().author(), url)),
                    ""));
        }
        int round = earlier.remark().round();
        return Optional.of(new RepeatDecision(
                earlier,
                new Decision(
                        Action.FIX,
                        BuiltInRule.FIX_FAILED.id(),
                        "The fix of round %d did not settle this: %s".formatted(round, url)),
                "In round %d the reviewer said: \"%s\" It was fixed like this: \"%s\" The reviewer has raised it again, so that fix failed. Find out why before you edit; this is the last try."
                        .formatted(
                                round,
                                TextFormat.truncate(
                                        TextFormat.oneLine(earlier.remark().body()), 600),
                                requireNonNull(earlier.fix()).summary())));
    }
}

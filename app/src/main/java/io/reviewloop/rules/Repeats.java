package io.reviewloop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Action;
import io.reviewloop.model.Decision;
import io.reviewloop.model.FileDiff;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides a finding that has come back. Only the same text in the same place is a repeat without a judge, because one
 * changed word can make another defect. For the rest, the judge is shown the likely earlier findings.
 */
public final class Repeats {
    private static final int MOST_CANDIDATES = 5;
    private static final int NEAR = 20;
    private static final double LEAST_LIKENESS = 0.15;
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]{3,}");

    /** The latest answers that a finding is compared with. All against all would grow with the square of the threads. */
    private static final int REMEMBERED = 500;

    /** What became of the earlier finding's file between its review and the later one's. Empty if nothing, or unknown. */
    public interface Moves {
        Optional<FileDiff> between(Finding earlier, Finding later);
    }

    /** {@code note} tells the fixer what was tried. */
    public record Recollection(Decision decision, String note) {}

    private Repeats() {}

    /**
     * The decision for a finding with the same text as an earlier one, in the same place.
     *
     * @param overview what a finding's review says about it in the overview. Anything new there is for the judge.
     */
    public static Optional<Recollection> recall(
            Finding finding, Ledger ledger, Moves moves, Function<Finding, String> overview) {
        String entry = Prose.oneLine(overview.apply(finding));
        String text = Prose.oneLine(finding.remark().body());
        return remembered(finding, ledger).stream()
                .filter(earlier ->
                        Prose.oneLine(earlier.remark().body()).equals(text) && isInSamePlace(earlier, finding, moves))
                .filter(earlier ->
                        entry.isEmpty() || entry.equals(text) || entry.equals(Prose.oneLine(overview.apply(earlier))))
                .reduce((first, next) -> next.isRepeat() && !first.isRepeat() ? first : next)
                .flatMap(earlier -> asRepeatOf(earlier, finding, ledger));
    }

    /** The findings that this one may repeat, the likeliest first. A finding in a body may restate a thread of its review. */
    public static List<Finding> candidates(Finding finding, Ledger ledger) {
        record Candidate(Finding finding, double likeness) {}
        Set<String> words = words(finding);
        List<Finding> siblings = ledger.findings(other -> mayBeRepeat(finding) && isThreadOfSameReview(other, finding));
        return Stream.concat(remembered(finding, ledger).stream(), siblings.stream())
                .filter(earlier -> !earlier.isRepeat() || siblings.contains(earlier))
                .map(earlier -> new Candidate(
                        earlier, nearness(earlier.remark(), finding.remark()) + overlap(words(earlier), words)))
                .filter(candidate -> candidate.likeness() >= LEAST_LIKENESS
                        || finding.remark().path().isEmpty())
                .sorted(Comparator.comparingDouble(Candidate::likeness)
                        .thenComparingLong(candidate -> candidate.finding().id())
                        .reversed())
                .limit(MOST_CANDIDATES)
                .map(Candidate::finding)
                .toList();
    }

    /** What follows from a finding being a repeat. Empty if the earlier decision says nothing about it. */
    public static Optional<Recollection> asRepeatOf(Finding earlier, Finding later, Ledger ledger) {
        if (isThreadOfSameReview(earlier, later) || (later.isAboutWholeReview() && earlier.needsYou())) {
            String rationale = "This repeats another finding, and is dealt with there: "
                    + earlier.remark().url();
            return Optional.of(new Recollection(new Decision(Action.DECLINE, Rail.DUPLICATE.id(), rationale), ""));
        }
        return earlier.isFixed() && !earlier.needsYou() ? afterFix(earlier, later, ledger) : pointTo(earlier);
    }

    private static boolean mayBeRepeat(Finding finding) {
        return finding.remark().isCopilots() && finding.standing().latest() == null && finding.revision() == 0;
    }

    private static boolean isThreadOfSameReview(Finding other, Finding finding) {
        return other.remark().hasThread()
                && !finding.remark().hasThread()
                && Objects.equals(other.remark().reviewId(), finding.remark().reviewId());
    }

    /** A duplicate holds no decision of its own, and accepting a review's advice settles no specific finding. */
    private static List<Finding> remembered(Finding finding, Ledger ledger) {
        if (!mayBeRepeat(finding)) {
            return List.of();
        }
        List<Finding> answered = ledger.findings(earlier -> earlier.answer() != null
                && earlier.remark().round() < finding.remark().round()
                && earlier.remark().isCopilots()
                && !earlier.isBy(Rail.DUPLICATE)
                && (finding.isAboutWholeReview() || !earlier.isAboutWholeReview()));
        return answered.subList(Math.max(0, answered.size() - REMEMBERED), answered.size());
    }

    private static boolean isInSamePlace(Finding earlier, Finding later, Moves moves) {
        Finding.Remark then = earlier.remark();
        Optional<FileDiff> move = then.path().isEmpty() ? Optional.empty() : moves.between(earlier, later);
        Integer line = then.line();
        if (line != null && move.isPresent()) {
            line = move.get().follow(line);
        }
        return move.map(FileDiff::path)
                        .orElse(then.path())
                        .equals(later.remark().path())
                && Objects.equals(line, later.remark().line());
    }

    private static double nearness(Finding.Remark one, Finding.Remark other) {
        if (!one.path().equals(other.path())) {
            return 0;
        }
        boolean near = one.line() != null && other.line() != null && Math.abs(one.line() - other.line()) <= NEAR;
        return near ? 0.5 : 0.25;
    }

    /** The share of their words that both have, from 0 to 1. */
    private static double overlap(Set<String> one, Set<String> other) {
        return 2.0 * one.stream().filter(other::contains).count() / Math.max(1, one.size() + other.size());
    }

    private static Set<String> words(Finding finding) {
        return WORD.matcher(finding.remark().body().toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet());
    }

    private static Optional<Recollection> pointTo(Finding earlier) {
        // An escalation that somebody has since resolved was meant to be dealt with, so its return is news.
        if (!earlier.is(Action.DECLINE) && !earlier.needsYou()) {
            return Optional.empty();
        }
        Action action = earlier.is(Action.DECLINE) ? Action.DECLINE : Action.ESCALATE;
        return Optional.of(new Recollection(
                new Decision(
                        action,
                        Rail.REPEAT.id(),
                        "This was raised in round %d too, and %s then: %s"
                                .formatted(
                                        earlier.remark().round(),
                                        action == Action.DECLINE ? "declined" : "escalated",
                                        requireNonNull(earlier.answer()).url())),
                ""));
    }

    private static Optional<Recollection> afterFix(Finding earlier, Finding later, Ledger ledger) {
        boolean reviewedBeforeFix = ledger.changes().stream()
                .anyMatch(change ->
                        earlier.isIn(change) && change.round() >= later.remark().round());
        if (reviewedBeforeFix) {
            return Optional.empty();
        }
        String url = requireNonNull(earlier.answer()).url();
        if (earlier.isBy(Rail.FIX_FAILED)) {
            return Optional.of(new Recollection(
                    Rail.FIX_FAILED.escalate("This was fixed twice, and Copilot still raises it. The last try: " + url),
                    ""));
        }
        int round = earlier.remark().round();
        return Optional.of(new Recollection(
                new Decision(
                        Action.FIX,
                        Rail.FIX_FAILED.id(),
                        "The fix of round %d did not settle this: %s".formatted(round, url)),
                "In round %d the reviewer said: \"%s\" It was fixed like this: \"%s\" The reviewer has raised it again, so that fix failed. Find out why before you edit; this is the last try."
                        .formatted(
                                round,
                                Prose.clip(Prose.oneLine(earlier.remark().body()), 600),
                                requireNonNull(earlier.fix()).summary())));
    }
}

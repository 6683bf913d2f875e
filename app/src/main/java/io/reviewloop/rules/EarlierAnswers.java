package io.reviewloop.rules;

import io.reviewloop.model.Action;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Markers;
import io.reviewloop.model.Observation;
import io.reviewloop.model.Step;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Learns from our markers on GitHub what a database lacks after it was lost, or restored from a backup. */
final class EarlierAnswers {
    private EarlierAnswers() {}

    /** For a finding that the ledger does not hold. */
    static Observation ofNewFinding(
            Finding.Remark remark, Finding.Standing standing, Markers.Reply marker, Finding.Answer answer) {
        return new Observation.NewFinding(
                remark, standing, decision(marker, answer), fix(marker, answer, null), answer, marker.revision());
    }

    /** For a finding that the ledger holds. Empty unless the marker at {@code url} says more than the ledger. */
    static Optional<Observation.AnswerFound> ofKnownFinding(
            Finding finding, Markers.Reply marker, String url, Instant now) {
        if (!isAheadOf(finding, marker)) {
            return Optional.empty();
        }
        var answer = new Finding.Answer(now, url, null, true);
        Decision known = finding.decision();
        Decision decision = known != null && marker.revision() == finding.revision() && names(marker, known)
                ? known
                : decision(marker, answer);
        // The finding stays in a prepared change, which is then either found by its trailer or discarded.
        Finding.Fix prepared = finding.fix() != null && finding.fix().awaitsPush() ? finding.fix() : null;
        Finding.Fix fix = marker.action() == Action.FIX ? fix(marker, answer, prepared) : prepared;
        return Optional.of(new Observation.AnswerFound(finding.id(), decision, fix, answer, marker.revision()));
    }

    private static boolean isAheadOf(Finding finding, Markers.Reply marker) {
        if (marker.revision() != finding.revision()) {
            return marker.revision() > finding.revision();
        }
        if (finding.answer() != null && !finding.answer().adopted()) {
            return false;
        }
        return marker.action() == Action.FIX
                ? !finding.isFixed()
                : finding.isFixed()
                        || Stream.of(finding.decision(), finding.standing().claim())
                                .noneMatch(known -> known != null && names(marker, known));
    }

    private static boolean names(Markers.Reply marker, Decision decision) {
        return marker.action() == decision.action() && marker.rule().equals(decision.rule());
    }

    private static Decision decision(Markers.Reply marker, Finding.Answer answer) {
        return new Decision(marker.action(), marker.rule(), pointerTo(answer));
    }

    private static Finding.@Nullable Fix fix(
            Markers.Reply marker, Finding.Answer answer, Finding.@Nullable Fix prepared) {
        if (marker.action() != Action.FIX) {
            return null;
        }
        Long change = prepared == null || marker.commit() == null ? null : prepared.changeId();
        return new Finding.Fix(change, !marker.partial(), pointerTo(answer), marker.commit(), null);
    }

    private static String pointerTo(Finding.Answer answer) {
        return "This was answered earlier, at " + answer.url();
    }

    /**
     * What a loop that is not running takes in of the reviews and findings that are new to it: the rounds that we have
     * answered already. Otherwise its status comment would lose them.
     */
    static List<Observation> answeredRounds(List<Observation> all) {
        int lastAnswered = all.stream()
                .mapToInt(news -> news instanceof Observation.NewFinding found && found.answer() != null
                        ? found.remark().round()
                        : 0)
                .max()
                .orElse(0);
        int lastReview = IntStream.range(0, all.size())
                .filter(index -> all.get(index) instanceof Observation.NewReview seen
                        && Objects.equals(seen.review().round(), lastAnswered))
                .findFirst()
                .orElse(-1);
        return IntStream.range(0, all.size())
                .filter(index -> all.get(index) instanceof Observation.NewFinding found
                        ? found.answer() != null
                                || (lastReview >= 0 && found.remark().round() <= lastAnswered)
                        : all.get(index) instanceof Observation.NewReview && index <= lastReview)
                .mapToObj(all::get)
                .toList();
    }

    /** A fix that is known only from a marker can be reverted like any other, so each new head is checked for it. */
    static Optional<Step> inspect(Situation at) {
        CommitId head = at.snapshot().head();
        CommitId since = at.ledger().loop().inspectedHead();
        return head.equals(since)
                        || at.ledger().fixedByUnknownCommits().isEmpty()
                        || at.ledger().isPushUnconfirmed()
                ? Optional.empty()
                : Optional.of(new Step.Inspect(
                        Objects.requireNonNullElse(since, head),
                        "Checking that our fixes are still in %s.".formatted(at.shortHead())));
    }
}

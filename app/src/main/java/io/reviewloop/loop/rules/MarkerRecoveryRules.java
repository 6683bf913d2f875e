package io.reviewloop.loop.rules;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.loop.CountedHeads;
import io.reviewloop.loop.PullRequestTracking;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.ReviewEvent;
import io.reviewloop.loop.events.RunEvent;
import io.reviewloop.platform.Lists;
import io.reviewloop.review.Action;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recovers earlier answers from our markers on GitHub, after the database was lost or restored from a backup. */
final class MarkerRecoveryRules {
    private MarkerRecoveryRules() {}

    static LoopEvent ofNewFinding(
            Finding.Remark remark,
            Finding.ThreadState threadState,
            CommentMarkers.Reply marker,
            Finding.Answer answer) {
        return new ReviewEvent.NewFinding(
                remark, threadState, decision(marker, answer), fix(marker, answer, null), answer, marker.revision());
    }

    /** Recovers the answer to a stored finding, if the marker at {@code url} holds more than the database. */
    static Optional<FindingEvent.AnswerFound> ofKnownFinding(
            Finding finding, CommentMarkers.Reply marker, String url, Instant now) {
        if (!isMarkerNewer(finding, marker)) {
            return Optional.empty();
        }
        var answer = new Finding.Answer(now, url, null, true);
        Decision known = finding.decision();
        Decision decision = known != null && marker.revision() == finding.revision() && matchesDecision(marker, known)
                ? known
                : decision(marker, answer);
        // The finding stays in a prepared change, which is then either found by its trailer or discarded.
        Finding.Fix prepared = finding.fix() != null && finding.fix().awaitsPush() ? finding.fix() : null;
        Finding.Fix fix = marker.action() == Action.FIX ? fix(marker, answer, prepared) : prepared;
        return Optional.of(new FindingEvent.AnswerFound(finding.id(), decision, fix, answer, marker.revision()));
    }

    private static boolean isMarkerNewer(Finding finding, CommentMarkers.Reply marker) {
        if (marker.revision() != finding.revision()) {
            return marker.revision() > finding.revision();
        }
        if (finding.answer() != null && !finding.answer().adopted()) {
            return false;
        }
        return marker.action() == Action.FIX
                ? !finding.isFixed()
                : finding.isFixed()
                        || Stream.of(finding.decision(), finding.threadState().claim())
                                .noneMatch(known -> known != null && matchesDecision(marker, known));
    }

    private static boolean matchesDecision(CommentMarkers.Reply marker, Decision decision) {
        return marker.action() == decision.action() && marker.rule().equals(decision.rule());
    }

    private static Decision decision(CommentMarkers.Reply marker, Finding.Answer answer) {
        return new Decision(marker.action(), marker.rule(), linkTo(answer));
    }

    private static Finding.@Nullable Fix fix(
            CommentMarkers.Reply marker, Finding.Answer answer, Finding.@Nullable Fix prepared) {
        if (marker.action() != Action.FIX) {
            return null;
        }
        Long change = prepared == null || marker.commit() == null ? null : prepared.changeId();
        return new Finding.Fix(change, !marker.partial(), linkTo(answer), marker.commit(), null);
    }

    private static String linkTo(Finding.Answer answer) {
        return "This was answered earlier, at " + answer.url();
    }

    /** An inactive loop stores only the rounds that we have answered, which its status comment would lose. */
    static List<LoopEvent> answeredRounds(RuleInput input, List<LoopEvent> all) {
        int lastAnswered = all.stream()
                .mapToInt(event -> event instanceof ReviewEvent.NewFinding found && found.answer() != null
                        ? found.remark().round()
                        : 0)
                .max()
                .orElse(0);
        int lastReview = IntStream.range(0, all.size())
                .filter(index -> all.get(index) instanceof ReviewEvent.NewReview seen
                        && Objects.equals(seen.review().round(), lastAnswered))
                .max()
                .orElse(-1);
        List<LoopEvent> events = IntStream.range(0, all.size())
                .filter(index -> all.get(index) instanceof ReviewEvent.NewFinding found
                        ? found.answer() != null
                                || (lastReview >= 0 && found.remark().round() <= lastAnswered)
                        : all.get(index) instanceof ReviewEvent.NewReview seen
                                && (seen.review().round() == null
                                        ? index <= lastReview
                                        : lastReview >= 0 && seen.review().round() <= lastAnswered))
                .mapToObj(all::get)
                .toList();
        return lastReview < 0 ? events : Lists.concat(countHeads(input, all, lastAnswered), events);
    }

    /** Where heads are counted, a stored round needs its head, or a later head would get the same number. */
    private static List<LoopEvent> countHeads(RuleInput input, List<LoopEvent> all, int rounds) {
        PullRequestTracking before = input.loop().tracking();
        CountedHeads known = before == null ? null : before.rounds();
        if (before == null || known == null || known.count() >= rounds) {
            return List.of();
        }
        return all.stream()
                .flatMap(event -> event instanceof RunEvent.TrackingChanged changed
                        ? Stream.ofNullable(changed.tracking().rounds())
                        : Stream.empty())
                .map(now -> new CountedHeads(List.copyOf(now.heads().subList(0, rounds)), known.beforeRun()))
                .<LoopEvent>map(heads -> new RunEvent.TrackingChanged(before.with(before.reviewers(), heads)))
                .toList();
    }
}

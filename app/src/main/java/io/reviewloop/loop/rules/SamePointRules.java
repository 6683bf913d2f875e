package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.reviewloop.loop.StoredLoop;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Merges the findings of different reviewers that make the same point, so that one fix answers all of them. */
public final class SamePointRules {
    private SamePointRules() {}

    /** Whether the judge may merge {@code finding} into {@code other}, which is triaged before it. */
    public static boolean mayMerge(Finding other, Finding finding, StoredLoop stored) {
        return other.id() < finding.id()
                && other.answer() == null
                && other.isOpen()
                && other.fix() == null
                && other.threadState().claim() == null
                && !other.isAboutWholeReview()
                && !finding.isAboutWholeReview()
                && !other.remark().author().equals(finding.remark().author())
                && stored.isFromReviewer(other);
    }

    /**
     * Returns the decision on a finding that makes the same point as {@code first}. A decline never carries over,
     * because it closes the thread and so needs grounds of its own.
     */
    public static Decision merge(Decision own, Finding first, @Nullable Decision onFirst) {
        if (onFirst == null
                || onFirst.citesRule(BuiltInRule.REPEAT)
                || onFirst.citesRule(BuiltInRule.DUPLICATE)
                || onFirst.citesRule(BuiltInRule.PERSON)
                || (onFirst.action() == Action.DECLINE && own.action() != Action.DECLINE)) {
            return own;
        }
        Decision merged = own.action() == onFirst.action() ? own : onFirst;
        long target = requireNonNullElse(onFirst.grounds().sameAs(), first.id());
        return merged.withGrounds(merged.grounds().withSameAs(target));
    }

    /** Maps each finding that a fixer gets to the findings that its fix also answers. */
    public static Map<Finding, List<Finding>> group(List<Finding> toFix) {
        Map<Long, Finding> byId = new HashMap<>();
        Map<Finding, List<Finding>> groups = new LinkedHashMap<>();
        for (Finding finding : toFix) {
            Finding first = finding.sameAs().map(byId::get).orElse(null);
            if (first == null) {
                byId.put(finding.id(), finding);
                groups.put(finding, new ArrayList<>());
            } else {
                requireNonNull(groups.get(first)).add(finding);
            }
        }
        Map<Finding, List<Finding>> noted = new LinkedHashMap<>();
        groups.forEach((first, others) -> noted.put(withOthers(first, others), others));
        return noted;
    }

    /** Adds the merged findings to the results of the findings that the fixers got. */
    public static Map<Finding, FindingFixResult> share(
            Map<Finding, FindingFixResult> results, Map<Finding, List<Finding>> groups) {
        Map<Finding, FindingFixResult> all = new LinkedHashMap<>(results);
        results.forEach((first, result) ->
                groups.getOrDefault(first, List.of()).forEach(other -> all.put(other, result.sharedWith(other.id()))));
        return all;
    }

    /** What a merged finding gets if the first one was not fixed. A fixer alone cannot decline a claimed defect. */
    public static Decision withoutFix(Finding merged, Decision onFirst) {
        Decision judged = merged.effectiveDecision().orElseThrow();
        return onFirst.action() == Action.DECLINE && Boolean.TRUE.equals(judged.defect())
                ? DeclineRules.afterFixerDeclined(judged, onFirst.rationale())
                : onFirst;
    }

    /** The fixer has to answer every wording of the point, so it is shown the others too. */
    private static Finding withOthers(Finding first, List<Finding> others) {
        String note = Stream.concat(
                        Stream.of(first.priorState().note()),
                        others.stream()
                                .map(Finding::remark)
                                .map(other -> "%s makes the same point at %s, and your fix must answer that too: \"%s\""
                                        .formatted(
                                                other.author(),
                                                other.location(),
                                                TextFormat.truncate(TextFormat.oneLine(other.body()), 1500))))
                .collect(Collectors.joining(" "));
        return others.isEmpty()
                ? first
                : first.withPriorState(first.priorState().withNote(note.strip()));
    }
}

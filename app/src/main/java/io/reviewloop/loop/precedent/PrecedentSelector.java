package io.reviewloop.loop.precedent;

import io.reviewloop.loop.rules.PrecedentRules;
import io.reviewloop.loop.rules.Words;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Precedent;
import java.util.Comparator;
import java.util.List;

/** Picks the precedents that the judge sees with a finding, by shared words and by path. */
public final class PrecedentSelector {
    private static final int MAX_SHOWN = 3;
    private static final double MIN_RELEVANCE = 0.2;
    private static final double SAME_FILE = 0.2;
    private static final double SAME_FOLDER = 0.05;

    private record Candidate(Precedent precedent, Words words) {}

    private final List<Candidate> candidates;

    /** The loop's own precedents are left out, because the judge already sees the pull request's earlier decisions. */
    public PrecedentSelector(List<Precedent> ofRepository, long loopId) {
        candidates = ofRepository.stream()
                .filter(precedent -> precedent.loopId() != loopId)
                .map(precedent -> new Candidate(precedent, Words.significantIn(precedent.comment())))
                .toList();
    }

    /** Returns the most relevant first, and of equally relevant ones the newest. */
    public List<Precedent> selectFor(Finding finding) {
        record Scored(Precedent precedent, double relevance) {}
        if (!PrecedentRules.canBePrecedent(finding)) {
            return List.of();
        }
        Words words = Words.significantIn(finding.remark().body());
        String path = finding.remark().path();
        return candidates.stream()
                .map(each -> new Scored(
                        each.precedent(),
                        each.words().overlap(words) + proximity(each.precedent().path(), path)))
                .filter(scored -> scored.relevance() >= MIN_RELEVANCE)
                .sorted(Comparator.comparingDouble(Scored::relevance)
                        .thenComparingLong(scored -> scored.precedent().id())
                        .reversed())
                .limit(MAX_SHOWN)
                .map(Scored::precedent)
                .toList();
    }

    private static double proximity(String one, String other) {
        if (one.isEmpty() || other.isEmpty()) {
            return 0;
        }
        if (one.equals(other)) {
            return SAME_FILE;
        }
        return folderOf(one).equals(folderOf(other)) ? SAME_FOLDER : 0;
    }

    /** Includes the last slash, and is empty at the top of the repository. */
    static String folderOf(String path) {
        return path.substring(0, path.lastIndexOf('/') + 1);
    }
}

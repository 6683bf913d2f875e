package io.reviewloop.loop;

import io.reviewloop.model.Change;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.FileStat;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Verification;
import io.reviewloop.rules.Footprint;
import io.reviewloop.rules.Undoing;
import io.reviewloop.text.CommitMessage;
import io.reviewloop.workspace.Mirror;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** Finds the fixes that are known only from our markers, and that the branch no longer has. */
final class CitedCommits {
    /** No stored change has this id. */
    private static final long UNSTORED = 0;

    /** {@code commitIsThere} tells a revert from a force-push. */
    record LostFix(Finding finding, CommitId commit, boolean commitIsThere) {}

    private CitedCommits() {}

    /** {@code onBranch} are the keys in the trailers of the branch's commits. */
    static List<LostFix> lostFixes(Context context, Set<UUID> onBranch) {
        return context.ledger().fixedByUnknownCommits().stream()
                .collect(Collectors.groupingBy(finding -> Objects.requireNonNull(finding.commit())))
                .entrySet()
                .stream()
                .flatMap(cited -> lostOf(context, cited.getKey(), cited.getValue(), onBranch).stream())
                .toList();
    }

    private static List<LostFix> lostOf(Context context, CommitId commit, List<Finding> findings, Set<UUID> onBranch) {
        Mirror mirror = context.base().mirror();
        CommitId head = context.snapshot().head();
        // Without the commit's lines, a force-push that dropped it looks the same as a squash that kept them.
        if (commit.value().length() != head.value().length()
                || !context.branch().retrieve(commit)) {
            return List.of();
        }
        CommitId parent = commit.parent();
        boolean isThere = mirror.log().marked(parent, commit, CommitMessage.CHANGE_TRAILER).stream()
                .flatMap(entry -> CommitMessage.changesIn(entry.message()).keySet().stream())
                .anyMatch(onBranch::contains);
        Change change = standIn(commit, mirror.stats(parent, commit));
        List<Footprint> footprints = Footprint.in(
                change,
                mirror.diff(parent, commit),
                findings.stream().map(CitedCommits::inStandIn).toList());
        Set<String> paths = change.files().stream().map(FileStat::path).collect(Collectors.toSet());
        return new Undoing(footprints)
                .lost(mirror.log().changesTo(paths, commit, head), isThere ? Set.of() : Set.of(UNSTORED)).stream()
                        .map(lost -> new LostFix(
                                context.ledger().finding(lost.finding().id()), commit, isThere))
                        .toList();
    }

    /** {@link Undoing} reads only whether a change stands, and which findings are in it. */
    private static Change standIn(CommitId commit, List<FileStat> files) {
        return new Change(
                UNSTORED,
                new UUID(0, 0),
                0,
                0,
                Change.State.PUSHED,
                commit.parent(),
                "",
                files,
                Verification.withoutBuild(Verification.Result.INCOMPLETE),
                commit,
                null,
                List.of(),
                Change.Fate.STANDING,
                Change.Reach.UNKNOWN,
                false,
                null);
    }

    private static Finding inStandIn(Finding finding) {
        return new Finding(
                finding.id(),
                finding.remark(),
                finding.standing(),
                finding.past(),
                finding.decision(),
                new Finding.Fix(UNSTORED, true, "", finding.commit(), null),
                finding.answer());
    }
}

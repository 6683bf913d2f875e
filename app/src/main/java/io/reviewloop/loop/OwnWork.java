package io.reviewloop.loop;

import static java.util.Objects.requireNonNull;

import io.reviewloop.ledger.Store;
import io.reviewloop.model.Change;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.FileStat;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Scope;
import io.reviewloop.rules.Drift;
import io.reviewloop.rules.Footprint;
import io.reviewloop.text.CommitMessage;
import io.reviewloop.workspace.GitLog;
import io.reviewloop.workspace.Mirror;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Gathers what we have done to a branch, from the ledger and from git. */
@Component
record OwnWork(Store store) {
    List<Footprint> footprints(Ledger ledger) {
        return ledger.changes().stream()
                .filter(Change::isPushedFix)
                .flatMap(change -> Footprint.in(change, store.changes().patchOf(change), ledger).stream())
                .toList();
    }

    /** Our commits on the branch up to {@code tip}, found by their trailers. */
    List<GitLog.Entry> onBranch(Context context, CommitId tip) {
        return context.base().mirror().log().marked(context.base().commit(), tip, CommitMessage.CHANGE_TRAILER);
    }

    /** Those from before this database knew the pull request too, which only git can tell of. */
    List<Drift.Commit> commits(Context context) {
        Set<UUID> known = context.ledger().changes().stream().map(Change::key).collect(Collectors.toSet());
        List<Drift.Commit> commits = new ArrayList<>();
        for (GitLog.Entry entry : onBranch(context, context.snapshot().head())) {
            Map<UUID, Integer> named = CommitMessage.changesIn(entry.message());
            if (named.size() == 1 && Collections.disjoint(known, named.keySet())) {
                commits.add(new Drift.Commit(
                        named.values().iterator().next(),
                        entry.oid(),
                        context.base()
                                .mirror()
                                .diff(entry.oid().parent(), entry.oid())
                                .files()));
            }
        }
        context.ledger().standingFixes().stream()
                .filter(change -> !isLost(change, context.ledger()))
                .forEach(change -> commits.add(new Drift.Commit(
                        change.round(),
                        requireNonNull(change.commit()),
                        store.changes().patchOf(change).files())));
        return commits;
    }

    private static boolean isLost(Change change, Ledger ledger) {
        return ledger.findings(finding -> finding.isIn(change)).isEmpty()
                && !ledger.findings(finding -> Objects.equals(finding.past().undoneChange(), change.id()))
                        .isEmpty();
    }

    /** The diff before our first commit, and every file that the author has touched since. */
    Scope scope(Context context) {
        Mirror mirror = context.base().mirror();
        CommitId base = context.base().commit();
        CommitId head = context.snapshot().head();
        CommitId before = onBranch(context, head).stream()
                .findFirst()
                .map(first -> first.oid().parent())
                .orElse(head);
        List<FileStat> original = mirror.statsSinceFork(base, before);
        if (original.isEmpty()) {
            // The author has squashed their own work together with ours.
            original = mirror.statsSinceFork(base, head);
        }
        Set<String> files = original.stream().map(FileStat::path).collect(Collectors.toCollection(HashSet::new));
        if (!before.equals(head)) {
            files.addAll(mirror.log().filesOfUnmarked(base, head, CommitMessage.CHANGE_TRAILER));
        }
        return new Scope(files, original.stream().mapToInt(FileStat::lines).sum());
    }
}

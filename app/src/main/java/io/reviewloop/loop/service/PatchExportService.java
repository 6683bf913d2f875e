package io.reviewloop.loop.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.commit.PatchMailHeader;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.Problem;
import io.reviewloop.workspace.Patch;
import java.io.ByteArrayOutputStream;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Exports a loop's changes as patches that git can apply. */
@Service
public record PatchExportService(LoopDatabase database, LoopAuthorizer authorizer) {

    /** Returns our commits of these rounds or, if {@code rounds} is null, the verified fixes that are not pushed. */
    public Patch get(Requester requester, long loopId, @Nullable List<Integer> rounds) {
        List<Change> changes = database.changes()
                .findByLoop(authorizer.requireRead(requester, loopId).id());
        return rounds == null ? unpushed(loopId, changes) : mailbox(changes, rounds);
    }

    private Patch unpushed(long loopId, List<Change> changes) {
        return Lists.last(changes)
                .filter(Change::isUnpushed)
                .map(database.changes()::getPatch)
                .orElseThrow(() -> Problem.notFound(
                        "Loop %d has no fixes waiting to be pushed. For commits that it pushed, name their rounds: `reviewloop patch %1$d --rounds 1,2`."
                                .formatted(loopId)));
    }

    /** Uses the mailbox format, which both git am and git apply can read. */
    private Patch mailbox(List<Change> changes, List<Integer> rounds) {
        List<Change> pushed = changes.stream().filter(Change::isPushedFix).toList();
        List<Integer> pushedRounds =
                pushed.stream().map(Change::round).distinct().toList();
        if (rounds.isEmpty() || !new HashSet<>(pushedRounds).containsAll(rounds)) {
            throw Problem.invalid("rounds must name rounds in which ReviewLoop pushed: %s.".formatted(pushedRounds));
        }
        var mailbox = new ByteArrayOutputStream();
        for (Change change : pushed) {
            if (rounds.contains(change.round())) {
                mailbox.writeBytes(PatchMailHeader.heading(change).getBytes(UTF_8));
                mailbox.writeBytes(database.changes().getPatch(change).bytes());
            }
        }
        return new Patch(mailbox.toByteArray());
    }
}

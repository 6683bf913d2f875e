package io.reviewloop.loop.steps;

import io.reviewloop.loop.Change;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.Proposal;
import io.reviewloop.loop.ProposalView;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.events.ChangeEvent;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.LoopUpdate;
import io.reviewloop.loop.messages.ReplyRenderer;
import io.reviewloop.loop.messages.StatusCommentText;
import io.reviewloop.loop.rules.ReplyRules;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.Finding;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Stores a proposal with a preview of everything that its round would write. */
@Component
public record ProposalRecorder(
        LoopDatabase database, CommitFactory commits, StatusCommentUpdater statusComment, Clock clock) {
    /** A proposal stays as it was first shown. */
    public void record(StepContext context, Step.Propose step) {
        Proposal proposal = step.proposal();
        if (database.proposals().exists(proposal.id())) {
            return;
        }
        StoredLoop stored = context.stored();
        Optional<Change> change =
                stored.changes().stream().filter(proposal::includes).findFirst();
        StoredLoop written = afterWriting(stored, change, step.findings());
        List<ProposalView.Reply> replies = step.findings().stream()
                .map(finding -> new ProposalView.Reply(
                        finding.id(),
                        finding.remark().location(),
                        ReplyRenderer.preview(finding, stored, context.rules())))
                .toList();
        List<Long> threadsToResolve = step.findings().stream()
                .map(Finding::id)
                .filter(id -> ReplyRules.resolvesOnceAnswered(context.snapshot(), written.finding(id)))
                .toList();
        database.proposals()
                .add(
                        stored.loop().id(),
                        proposal,
                        new ProposalView.Writes(
                                replies,
                                change.map(prepared -> commits.previewMessage(context, prepared))
                                        .orElse(null),
                                threadsToResolve,
                                statusCommentOf(context, written)));
    }

    /** Applies the events that the round's writes would record, and stores none of them. */
    private StoredLoop afterWriting(StoredLoop stored, Optional<Change> change, List<Finding> findings) {
        List<LoopEvent> events = new ArrayList<>();
        for (Finding finding : findings) {
            Finding.Fix fix = finding.fix();
            if (fix != null && fix.rewording() != null) {
                events.add(new FindingEvent.DescriptionEdited(finding.id(), fix, true));
            }
            events.add(new FindingEvent.Answered(finding, ""));
        }
        change.ifPresent(prepared -> events.add(new ChangeEvent.Pushed(prepared.id(), CommitId.PLACEHOLDER)));
        return LoopUpdate.apply(stored, events, clock.instant(), table -> 0).stored();
    }

    private String statusCommentOf(StepContext context, StoredLoop written) {
        LoopStatus status = LoopStatus.during(new Step.Reactivate("(What the loop does next.)"), written);
        return StatusCommentText.of(status, written, List.of(), statusComment.instructions(context.snapshot(), written))
                .body();
    }
}

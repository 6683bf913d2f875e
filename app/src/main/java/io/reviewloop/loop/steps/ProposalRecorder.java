package io.reviewloop.loop.steps;

import io.reviewloop.loop.ProposalView;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.messages.ReplyRenderer;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.workspace.repository.RepositorySettings;
import org.springframework.stereotype.Component;

/** Stores a proposal together with the reply previews that people are shown. */
@Component
public record ProposalRecorder(LoopDatabase database) {
    public void save(Step.Propose step, StoredLoop stored, RepositorySettings rules) {
        database.proposals()
                .add(
                        stored.loop().id(),
                        step.proposal(),
                        step.findings().stream()
                                .map(finding -> new ProposalView.Reply(
                                        finding.id(),
                                        finding.remark().location(),
                                        ReplyRenderer.preview(finding, stored, rules)))
                                .toList());
    }
}

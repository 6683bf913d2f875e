package io.reviewloop.loop.steps;

import io.reviewloop.github.Snapshot;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.Phase;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.rules.WorkerAnswerValidator;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.review.Finding;
import java.util.List;
import org.springframework.stereotype.Component;

/** Clears the decisions that only say that a worker failed, so that a new run triages those findings again. */
@Component
public record FailedTriageResetter(GitHubClientRegistry githubs, LoopDatabase database) {
    public void onResume(Loop loop) {
        if (loop.run() == 1 || loop.status().phase() != Phase.STARTING) {
            return;
        }
        List<Finding> failed = database.reload(loop).findings(WorkerAnswerValidator::isEscalatedForFailure);
        if (failed.isEmpty()) {
            return;
        }
        // The database may not show yet that a person has resolved a thread or replied in it.
        Snapshot snapshot = githubs.clientFor(loop.ref()).snapshot(loop.nodeId());
        database.record(
                loop,
                failed.stream()
                        .filter(finding -> WorkerAnswerValidator.isUntouched(finding, snapshot))
                        .map(finding -> new FindingEvent.EscalationCleared(finding.id()))
                        .toList());
    }
}

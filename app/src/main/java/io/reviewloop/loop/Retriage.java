package io.reviewloop.loop;

import io.reviewloop.github.GitHubs;
import io.reviewloop.ledger.Store;
import io.reviewloop.ledger.WorkerFailures;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Phase;
import io.reviewloop.model.Snapshot;
import io.reviewloop.rules.Triage;
import java.util.List;
import org.springframework.stereotype.Component;

/** Has a loop that was resumed or started again triage the findings whose stored decision only says that a worker failed. */
@Component
record Retriage(GitHubs githubs, WorkerFailures failures, Store store) {
    void onResume(Loop loop) {
        if (loop.run() == 1 || loop.status().phase() != Phase.STARTING) {
            return;
        }
        List<Finding> failed = store.reload(loop).findings(Triage::isEscalatedForFailure);
        if (failed.isEmpty()) {
            return;
        }
        // The ledger may not know yet that a person has resolved a thread or answered in it.
        Snapshot snapshot = githubs.of(loop.ref()).snapshot(loop.nodeId());
        store.fenced(
                loop,
                () -> failed.stream()
                        .filter(finding -> Triage.isUntouched(finding, snapshot))
                        .forEach(failures::forgetEscalation));
    }
}

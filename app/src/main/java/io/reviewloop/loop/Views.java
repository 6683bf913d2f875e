package io.reviewloop.loop;

import io.reviewloop.ledger.WorkerFailures;
import io.reviewloop.model.Links;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Sighting;
import io.reviewloop.model.Status;
import io.reviewloop.model.Watch;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.Builds;
import java.util.ArrayList;
import java.util.List;
import org.springframework.stereotype.Component;

/** Shows a loop to the outside. */
@Component
public class Views {
    private final Worker worker;
    private final Builds builds;
    private final WorkerFailures failures;
    private final Links links;
    private final KnownRepositories known;

    Views(Worker worker, Builds builds, WorkerFailures failures, Links links, KnownRepositories known) {
        this.worker = worker;
        this.builds = builds;
        this.failures = failures;
        this.links = links;
        this.known = known;
    }

    public LoopView of(Loop loop) {
        Status status = loop.status();
        return new LoopView(
                loop.id(),
                loop.url(),
                loop.ref().repository(),
                loop.title(),
                loop.author(),
                loop.options().mode(),
                status.state(),
                status.phase(),
                status.reason(),
                status.round(),
                worker.name(),
                status.needsYou(),
                status.proposalId(),
                status.proof(),
                loop.options().singleIteration(),
                loop.options().effort(),
                loop.options().follow(),
                loop.options().allowConfidential(),
                warnings(loop),
                links.loop(loop.id()),
                links.page(loop.id()),
                loop.createdAt(),
                loop.updatedAt());
    }

    private List<String> warnings(Loop loop) {
        List<String> warnings = new ArrayList<>(worker.warnings());
        if (loop.status().state() == LoopState.BLOCKED || loop.status().state() == LoopState.HANDED_OFF) {
            // Unlike the reason, warnings are never posted on GitHub.
            failures.outputBehindReasonOf(loop).ifPresent(output -> warnings.add("The worker's own output: " + output));
        }
        builds.warningFor(known.profileNameOf(loop)).ifPresent(warnings::add);
        if (!loop.status().state().isRunning()
                && loop.status().watch() != Watch.NONE
                && loop.failures() > 0
                && loop.status().state() != LoopState.HANDED_OFF) {
            warnings.add(
                    "The last look at this pull request failed, so commands in its comments may go unread. The service's log says why.");
        }
        Sighting seen = loop.sighting();
        if (seen != null) {
            warnings.addAll(seen.warnings());
        }
        if (seen != null && seen.runsAsDraft()) {
            warnings.add("This pull request is a draft. The loop runs all the same, and each review is paid for.");
        }
        if (seen != null && seen.checksUnknown()) {
            warnings.add(
                    "The token may not read checks, so nobody is told if a push of ours breaks one. Give it read access to Checks and Commit statuses; a fine-grained personal token cannot have the first.");
        }
        return warnings;
    }
}

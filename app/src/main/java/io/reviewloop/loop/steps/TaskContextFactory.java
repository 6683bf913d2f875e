package io.reviewloop.loop.steps;

import io.reviewloop.loop.repository.BaseBranchLoader;
import io.reviewloop.worker.LoopStep;
import io.reviewloop.worker.ModelSpend;
import io.reviewloop.worker.RepositoryInstructions;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.build.BuildCommands;
import io.reviewloop.workspace.repository.RepositorySettings;
import io.reviewloop.workspace.repository.Rubric;
import org.springframework.stereotype.Component;

/** Collects the information that a worker receives with a task. */
@Component
class TaskContextFactory {
    /** Also fetches the head that the snapshot shows, which every task checks out. */
    Worker.TaskContext of(StepContext context, LoopStep step) {
        BaseBranchLoader.BaseBranch base = context.base();
        context.branch().requireCommit(context.snapshot().head());
        // The rules worker treats a verify command as a guarantee that nothing is pushed unverified, so it gets none if
        // nothing is built here.
        RepositorySettings rules =
                base.builtHere() ? base.rules() : base.rules().with(BuildCommands.UNSTATED);
        return new Worker.TaskContext(
                context.pullRequest(),
                rules,
                Rubric.of(base.rules()),
                RepositoryInstructions.loadAt(base.mirror(), base.commit()),
                context.stored().findings(),
                true,
                // WorkerTaskRunner gives each attempt its own meter.
                ModelSpend.UNCOUNTED,
                null,
                null,
                step,
                "");
    }
}

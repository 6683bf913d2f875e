package io.reviewloop.worker.model;

import io.reviewloop.github.PullRequest;
import io.reviewloop.guard.GuardPolicy;
import io.reviewloop.guard.ToolCallGuard;
import io.reviewloop.guard.ToolCaller;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.review.SecondOpinion;
import io.reviewloop.worker.GuardDenialHandler;
import io.reviewloop.worker.ModelSpend;
import io.reviewloop.worker.PromptRenderer;
import io.reviewloop.worker.Recap;
import io.reviewloop.worker.SmokeTask;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerAnswerParser;
import io.reviewloop.worker.WorkerResult;
import io.reviewloop.workspace.confinement.HostMachine;
import io.reviewloop.workspace.git.Worktree;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A worker that calls a model's API. It judges with tools that only read, and fixes with tools that edit and verify.
 */
public final class ModelWorker implements Worker {
    private static final String NAME = "model";

    private final ModelSettings settings;
    private final ModelClient client;
    private final ModelConversation.Limits limits;
    private final ToolRunner.Guard guard;

    /** Throws a {@code Problem} if the API key is missing. It makes no request. */
    public ModelWorker(
            ModelSettings settings,
            Duration timeout,
            HostMachine machine,
            Clock clock,
            ToolCallGuard guard,
            GuardPolicy policy) {
        this.settings = settings;
        this.client = new ModelClient(settings, machine.environment(), clock);
        this.limits = new ModelConversation.Limits(timeout, settings.maxTurns(), settings.maxTokens());
        this.guard = new ToolRunner.Guard(guard, policy, machine.home());
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public WorkerResult<List<JudgeAnswer>> triage(
            TaskContext context, List<Assignment> assignments, Worktree worktree) {
        return ask(
                settings.triage(),
                context,
                PromptRenderer.triage(context, assignments),
                toolsForJudge(context, worktree),
                WorkerAnswerParser::parseDecisions);
    }

    @Override
    public WorkerResult<List<FindingFixResult>> fix(
            TaskContext context, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree) {
        TreeId original = worktree.captureTree();
        var tools = new ToolRunner(ModelTool.FILE_TOOLS, context.verifyTool(), guard, caller(context, worktree));
        return ask(
                        settings.fix(),
                        context,
                        PromptRenderer.fix(context, assignments, failed),
                        tools,
                        WorkerAnswerParser::results)
                .map(results -> Lists.last(tools.denials())
                        .map(denial -> GuardDenialHandler.explain(
                                results, denial, worktree.captureTree().equals(original)))
                        .orElse(results));
    }

    @Override
    public WorkerResult<List<SecondOpinion.Answer>> secondOpinion(
            TaskContext context, List<Assignment> assignments, Worktree worktree) {
        return ask(
                settings.secondOpinionOrTriage(),
                context,
                PromptRenderer.secondOpinion(context, assignments),
                toolsForJudge(context, worktree),
                WorkerAnswerParser::parseSecondOpinions);
    }

    @Override
    public WorkerResult<Recap.Advice> recap(
            TaskContext context, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree) {
        return ask(
                settings.recap(),
                context,
                PromptRenderer.recap(context, rounds, signals),
                toolsForJudge(context, worktree),
                WorkerAnswerParser::parseRecapAdvice);
    }

    private ToolRunner toolsForJudge(TaskContext context, Worktree worktree) {
        return new ToolRunner(ModelTool.READ_ONLY, null, guard, caller(context, worktree));
    }

    private static ToolCaller caller(TaskContext context, Worktree worktree) {
        PullRequest pullRequest = context.pullRequest();
        return new ToolCaller(
                NAME, worktree.folder().toString(), pullRequest.ref().repository(), pullRequest.id());
    }

    private <T> WorkerResult<T> ask(
            ModelSettings.Model task,
            TaskContext context,
            String prompt,
            ToolRunner tools,
            WorkerAnswerParser.Reader<T> reader) {
        ModelSettings.Model model = settings.modelFor(task);
        return WorkerResult.of(
                        () -> new ModelConversation(client, model, limits, tools, context.spend(), prompt).run(reader))
                .attributedTo(NAME, model.name());
    }

    /** Returns the names of the models, starting with the fixer's. */
    public List<String> modelNames() {
        return models().map(ModelSettings.Model::name).distinct().toList();
    }

    /** Returns whether each task that uses this model has a price for it. */
    public boolean hasPrice(String modelName) {
        return models().filter(model -> model.name().equals(modelName))
                .allMatch(model -> model.price().input() != null);
    }

    private Stream<ModelSettings.Model> models() {
        return Stream.of(settings.fix(), settings.triage(), settings.recap(), settings.secondOpinionOrTriage())
                .map(settings::modelFor);
    }

    /** Has one of the {@link #modelNames} read a file in {@code scratch}, and also edit one if it is the fixer's. */
    public void runSmokeTest(String modelName, Path scratch) throws TaskFailedException {
        boolean edits = modelName.equals(settings.modelFor(settings.fix()).name());
        SmokeTask.run(scratch, edits, (folder, prompt) -> {
            var tools = new ToolRunner(
                    edits ? ModelTool.FILE_TOOLS : ModelTool.READ_ONLY,
                    null,
                    guard,
                    new ToolCaller("smoke-run", folder.toString(), null, null));
            var model = new ModelSettings.Model(modelName, settings.price());
            return new ModelConversation(client, model, limits, tools, ModelSpend.UNCOUNTED, prompt)
                    .run(answer -> answer);
        });
    }
}

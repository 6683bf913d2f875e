package io.reviewloop.ui.mcp;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.LoopRequest;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.service.DecisionService;
import io.reviewloop.loop.service.ExternalTaskService;
import io.reviewloop.loop.service.LoopService;
import io.reviewloop.loop.service.PullRequestFinder;
import io.reviewloop.loop.service.WorkerService;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Action;
import io.reviewloop.review.Effort;
import io.reviewloop.review.FindingView;
import io.reviewloop.worker.Recap;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Implements the tools that templates/mcp/tools.json declares. */
@Component
record McpToolHandler(
        LoopService loops,
        PullRequestFinder pullRequests,
        DecisionService decisions,
        ExternalTaskService tasks,
        LoopChangeWaiter waiter,
        WorkerService workers) {
    private static final int PAGE_SIZE = 50;
    private static final int MAX_TITLE_LENGTH = 80;
    private static final int DEFAULT_WAIT_SECONDS = 25;

    record LoopResult(LoopView loop) {}

    record LoopListResult(
            List<? extends Record> loops, @Nullable Long next) {}

    /** Enough to choose a loop. A list of whole loops would fill much of an agent's context. */
    record LoopSummary(
            long id, String pullRequest, String title, LoopState state, String cause, int round, int needsYou) {
        static LoopSummary of(LoopView loop) {
            return new LoopSummary(
                    loop.id(),
                    loop.pullRequest(),
                    TextFormat.truncate(loop.title(), MAX_TITLE_LENGTH),
                    loop.state(),
                    loop.cause(),
                    loop.round(),
                    loop.needsYou());
        }
    }

    record LoopDetail(
            LoopView loop,
            List<Recap> recaps,
            List<FindingView> findings,
            @Nullable Long next) {}

    record FindingResult(FindingView finding) {}

    record ClaimResult(ExternalTaskService.@Nullable ClaimedTask claimed) {}

    record TaskResult(ExternalTaskService.TaskView task) {}

    Record call(Requester requester, String tool, McpToolArguments arguments) {
        return switch (tool) {
            case "register_pull_request" ->
                loops.register(requester, arguments.text("pullRequest"), options(arguments));
            case "get_worker" -> workers.get(requester);
            case "list_loops" -> list(requester, arguments);
            case "get_loop" -> detail(requester, loopId(requester, arguments), arguments.number("after", 0));
            case "wait_for_change" ->
                waiter.awaitChange(
                        requester,
                        loopId(requester, arguments),
                        arguments.instant("since"),
                        Duration.ofSeconds(arguments.number("timeoutSeconds", DEFAULT_WAIT_SECONDS)));
            case "decide_finding" ->
                new FindingResult(decisions.decide(
                        requester,
                        arguments.number("findingId"),
                        Action.valueOf(arguments.text("action")),
                        arguments.text("rationale")));
            case "give_verdict" ->
                new LoopResult(decisions.giveVerdict(
                        requester,
                        loopId(requester, arguments),
                        Recap.Verdict.valueOf(arguments.text("verdict")),
                        arguments.numbers("revertRounds")));
            case "pause_loop" -> new LoopResult(loops.pause(requester, loopId(requester, arguments)));
            case "resume_loop" -> new LoopResult(loops.resume(requester, loopId(requester, arguments)));
            case "stop_loop" -> new LoopResult(loops.stop(requester, loopId(requester, arguments)));
            case "claim_task" ->
                new ClaimResult(
                        tasks.claim(requester, findLoopId(requester, arguments).orElse(null))
                                .orElse(null));
            case "answer_task" ->
                new TaskResult(tasks.answer(
                        requester,
                        arguments.number("taskId"),
                        arguments.text("claim"),
                        arguments.object("answer"),
                        arguments.text("patch")));
            case "release_task" ->
                new TaskResult(tasks.release(requester, arguments.number("taskId"), arguments.text("claim")));
            default -> throw new IllegalArgumentException("No handler for " + tool);
        };
    }

    private long loopId(Requester requester, McpToolArguments arguments) {
        return findLoopId(requester, arguments)
                .orElseThrow(
                        () -> Problem.invalid("Name the loop: give loopId, or pullRequest as a URL or owner/repo#12."));
    }

    private Optional<Long> findLoopId(Requester requester, McpToolArguments arguments) {
        if (!arguments.has("pullRequest")) {
            return arguments.has("loopId") ? Optional.of(arguments.number("loopId")) : Optional.empty();
        }
        if (arguments.has("loopId")) {
            throw Problem.invalid("Give either loopId or pullRequest, not both.");
        }
        return Optional.of(
                pullRequests.findLoop(requester, arguments.text("pullRequest")).id());
    }

    private static LoopRequest options(McpToolArguments arguments) {
        return new LoopRequest(
                arguments.enumValue("mode", Mode.class),
                arguments.flag("singleIteration"),
                arguments.enumValue("effort", Effort.class),
                arguments.flag("follow"),
                arguments.flag("allowConfidential"));
    }

    private LoopListResult list(Requester requester, McpToolArguments arguments) {
        List<LoopView> found = loops.list(
                requester,
                arguments.enumValue("state", LoopState.class),
                arguments.text("repository"),
                arguments.number("after", 0),
                PAGE_SIZE + 1);
        return new LoopListResult(
                arguments.flag("full")
                        ? page(found)
                        : page(found).stream().map(LoopSummary::of).toList(),
                next(found, LoopView::id));
    }

    private LoopDetail detail(Requester requester, long id, long after) {
        List<FindingView> found = loops.findings(requester, id, after, PAGE_SIZE + 1);
        return new LoopDetail(
                loops.get(requester, id),
                loops.recaps(requester, id, 0, Integer.MAX_VALUE),
                page(found),
                next(found, FindingView::id));
    }

    private static <T> List<T> page(List<T> found) {
        return found.subList(0, Math.min(found.size(), PAGE_SIZE));
    }

    private static <T> @Nullable Long next(List<T> found, ToLongFunction<T> key) {
        return found.size() > PAGE_SIZE ? key.applyAsLong(found.get(PAGE_SIZE - 1)) : null;
    }
}

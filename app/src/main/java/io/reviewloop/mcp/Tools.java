package io.reviewloop.mcp;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.access.Requester;
import io.reviewloop.facade.DecisionService;
import io.reviewloop.facade.LoopService;
import io.reviewloop.facade.TaskService;
import io.reviewloop.model.Action;
import io.reviewloop.model.Effort;
import io.reviewloop.model.FindingView;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Recap;
import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** What each tool of templates/mcp/tools.json does. The arguments have passed its schema. */
@Component
record Tools(LoopService loops, DecisionService decisions, TaskService tasks, Waiting waiting) {
    private static final int PAGE = 50;
    private static final int DEFAULT_WAIT_SECONDS = 25;

    record OneLoop(LoopView loop) {}

    record LoopPage(List<LoopView> loops, @Nullable Long next) {}

    record LoopDetail(
            LoopView loop,
            List<Recap> recaps,
            List<FindingView> findings,
            @Nullable Long next) {}

    record OneFinding(FindingView finding) {}

    record Claimed(TaskService.@Nullable ClaimedTask claimed) {}

    record OneTask(TaskService.TaskView task) {}

    Record call(Requester who, String tool, Arguments given) {
        return switch (tool) {
            case "register_pull_request" -> loops.register(who, given.text("pullRequest"), options(given));
            case "list_loops" -> list(who, given);
            case "get_loop" -> detail(who, given.number("loopId"), given.number("after", 0));
            case "wait_for_change" ->
                waiting.forChange(
                        who,
                        given.number("loopId"),
                        given.instant("since"),
                        Duration.ofSeconds(given.number("timeoutSeconds", DEFAULT_WAIT_SECONDS)));
            case "decide_finding" ->
                new OneFinding(decisions.decide(
                        who, given.number("findingId"), Action.valueOf(given.text("action")), given.text("rationale")));
            case "give_verdict" ->
                new OneLoop(decisions.giveVerdict(
                        who,
                        given.number("loopId"),
                        Recap.Verdict.valueOf(given.text("verdict")),
                        given.numbers("revertRounds")));
            case "pause_loop" -> new OneLoop(loops.pause(who, given.number("loopId")));
            case "resume_loop" -> new OneLoop(loops.resume(who, given.number("loopId")));
            case "claim_task" ->
                new Claimed(tasks.claim(who, given.has("loopId") ? given.number("loopId") : null)
                        .orElse(null));
            case "answer_task" ->
                new OneTask(tasks.answer(
                        who, given.number("taskId"), given.text("claim"), given.object("answer"), given.text("patch")));
            case "release_task" -> new OneTask(tasks.release(who, given.number("taskId"), given.text("claim")));
            default -> throw new IllegalArgumentException("No handler for " + tool);
        };
    }

    private static Loop.Options options(Arguments given) {
        return new Loop.Options(
                requireNonNullElse(given.choice("mode", Mode.class), Mode.AUTO),
                given.flag("singleIteration"),
                given.choice("effort", Effort.class),
                given.flag("follow"),
                given.flag("allowConfidential"));
    }

    private LoopPage list(Requester who, Arguments given) {

        List<LoopView> found = loops.list(
                who,
                given.choice("state", LoopState.class),
                given.text("repository"),
                given.number("after", 0),
                PAGE + 1);
        return new LoopPage(page(found), next(found, LoopView::id));
    }

    private LoopDetail detail(Requester who, long id, long after) {
        List<FindingView> found = loops.findings(who, id, after, PAGE + 1);
        return new LoopDetail(
                loops.get(who, id),
                loops.recaps(who, id, 0, Integer.MAX_VALUE),
                page(found),
                next(found, FindingView::id));
    }

    private static <T> List<T> page(List<T> found) {
        return found.subList(0, Math.min(found.size(), PAGE));
    }

    private static <T> @Nullable Long next(List<T> found, ToLongFunction<T> key) {
        return found.size() > PAGE ? key.applyAsLong(found.get(PAGE - 1)) : null;
    }
}

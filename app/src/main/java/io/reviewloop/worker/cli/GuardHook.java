package io.reviewloop.worker.cli;

import io.reviewloop.guard.GuardDenial;
import io.reviewloop.guard.ToolCallGuard;
import io.reviewloop.guard.ToolCaller;
import io.reviewloop.guard.policy.HookPayload;
import io.reviewloop.guard.policy.ToolCallEnvironment;
import io.reviewloop.worker.WorkerAnswerParser;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Answers the hook that one run of a CLI calls before each tool call. The CLIs allow a call if a hook is slow or failed
 * to load, so this class also counts its decisions, for {@link CliEventReader} to compare with the calls that ran.
 */
final class GuardHook {
    private static final Logger log = LoggerFactory.getLogger(GuardHook.class);
    /** Well below the CLI's own timeout, so that a slow decision results in a denial. */
    private static final Duration DECISION_TIMEOUT = Duration.ofSeconds(20);

    static final Duration CLI_TIMEOUT = DECISION_TIMEOUT.multipliedBy(3);

    private final ToolCallGuard guard;
    private final ToolCaller caller;
    private final ToolCallEnvironment toolCallEnvironment;
    private final List<String> unmatchedAllowedCalls = new CopyOnWriteArrayList<>();
    private final List<GuardDenial> denials = new CopyOnWriteArrayList<>();
    private volatile boolean failed;

    GuardHook(ToolCallGuard guard, ToolCaller caller, ToolCallEnvironment toolCallEnvironment) {
        this.guard = guard;
        this.caller = caller;
        this.toolCallEnvironment = toolCallEnvironment;
    }

    /** Responds in the format of the request. */
    String respondTo(String request) {
        JsonNode payload = WorkerAnswerParser.parseOrMissing(request);
        return decideInTime(payload)
                .map(HookPayload::denial)
                .map(denial -> payload.has("tool_name")
                        ? JsonMapper.shared()
                                .createObjectNode()
                                .set("hookSpecificOutput", denial.asObject().put("hookEventName", "PreToolUse"))
                        : denial)
                .map(JsonNode::toString)
                .orElse("{}");
    }

    private Optional<String> decideInTime(JsonNode payload) {
        try {
            return CompletableFuture.supplyAsync(() -> decide(payload), work -> new Thread(work, "guard-hook").start())
                    .orTimeout(DECISION_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException e) {
            failed = true;
            log.warn("The guard could not decide on a tool call, and denied it.", e.getCause());
            return Optional.of("ReviewLoop's guard could not decide on this call.");
        }
    }

    private Optional<String> decide(JsonNode request) {
        HookPayload payload =
                HookPayload.read(request, WorkerAnswerParser::parseOrMissing).orElseThrow();
        Optional<GuardDenial> denial = guard.check(caller, payload.inspect(toolCallEnvironment));
        denial.ifPresentOrElse(denials::add, () -> unmatchedAllowedCalls.add(payload.tool()));
        return denial.map(GuardDenial::message);
    }

    /** Matches a call that has run with a decision that allowed it. Returns false if no such decision is left. */
    boolean useDecisionFor(String tool) {
        return unmatchedAllowedCalls.remove(HookPayload.nativeName(tool));
    }

    boolean hasFailed() {
        return failed;
    }

    List<GuardDenial> denials() {
        return List.copyOf(denials);
    }
}

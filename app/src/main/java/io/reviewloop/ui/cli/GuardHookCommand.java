package io.reviewloop.ui.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.guard.ToolCall;
import io.reviewloop.guard.policy.HookPayload;
import io.reviewloop.guard.policy.ToolCallEnvironment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "hook",
        description =
                "Reads a preToolUse payload of Copilot CLI on standard input, and prints a denial or nothing. It always exits with 0.")
final class GuardHookCommand extends ClientCommand {
    /** Short, because every tool call in a person's session waits for this check. */
    private static final Duration TIMEOUT = Duration.ofSeconds(3);
    /** Below the API's limit on the size of a request body. */
    private static final int MAX_REQUEST_BYTES = 60 * 1024;

    GuardHookCommand(ProcessContext processContext) {
        super(processContext);
    }

    /**
     * Always returns 0. Any other status would make Copilot CLI deny the call, and a service that is down must not
     * block a person's work.
     */
    @Override
    int run(ServiceApiClient client) {
        try {
            findDenial(client).map(HookPayload::denial).ifPresent(out::json);
        } catch (RuntimeException e) {
            err.block(
                    "",
                    "ReviewLoop's guard did not check this call. "
                            + (e instanceof CommandException ? e.getMessage() : e.toString()));
        }
        return ExitCode.OK;
    }

    private Optional<String> findDenial(ServiceApiClient client) {
        HookPayload payload = HookPayload.read(
                        JsonTrees.read(processContext.in().lines().collect(Collectors.joining("\n"))), JsonTrees::read)
                .orElseThrow(() -> new CommandException("Standard input is not the payload of a preToolUse hook."));
        Path folder = processContext.path(payload.cwd());
        Path workspace = Stream.iterate(folder, Objects::nonNull, Path::getParent)
                .filter(each -> Files.exists(each.resolve(".git")))
                .findFirst()
                .orElse(folder);

        ObjectNode request = JsonTrees.object()
                .put("user", System.getProperty("user.name"))
                .put("workspace", workspace.toString())
                .put(
                        "repository",
                        CurrentBranch.findRepository(processContext, workspace).orElse(null))
                .set(
                        "call",
                        json(payload.inspect(new ToolCallEnvironment(
                                workspace,
                                processContext.home(),
                                each -> CurrentBranch.findBranchName(processContext, each)))));
        if (JsonTrees.write(request).getBytes(UTF_8).length > MAX_REQUEST_BYTES) {
            // Deny an oversized call only if the service is up. This request throws if it is down.
            client.get("/guard", TIMEOUT);
            return Optional.of("This call names too much for ReviewLoop's guard to check. Split it into smaller ones.");
        }
        return client.post("/guard/calls", request, TIMEOUT).path("message").stringValueOpt();
    }

    private static ObjectNode json(ToolCall call) {
        ObjectNode json = JsonTrees.object()
                .put("tool", call.tool())
                .put("arguments", call.arguments())
                .put("identity", call.identity());
        ArrayNode commands = json.putArray("commands");
        call.commands().forEach(words -> words.forEach(commands.addArray()::add));
        ArrayNode pushes = json.putArray("pushes");
        call.pushes()
                .forEach(push -> pushes.addObject().put("branch", push.branch()).put("forced", push.forced()));
        call.paths().forEach(json.putArray("paths")::add);
        call.writes().forEach(json.putArray("writes")::add);
        return json;
    }
}

package io.reviewloop.ui.cli;

import io.reviewloop.guard.policy.HookPayload;
import io.reviewloop.guard.policy.ToolCallEnvironment;
import io.reviewloop.platform.Problem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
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

    /** Any status but 0 makes Copilot CLI deny the call, and a service that is down must not block a person's work. */
    @Override
    int run(ServiceApiClient client) {
        try {
            findDenial(client).map(HookPayload::denial).ifPresent(out::json);
        } catch (RuntimeException e) {
            err.block("", "ReviewLoop's guard did not check this call. " + (e instanceof Problem ? e.getMessage() : e));
        }
        return ExitCode.OK;
    }

    private Optional<String> findDenial(ServiceApiClient client) {
        HookPayload payload = HookPayload.read(
                        JsonTrees.read(process.in().lines().collect(Collectors.joining("\n"))), JsonTrees::read)
                .orElseThrow(() -> Problem.invalid("Standard input is not the payload of a preToolUse hook."));
        Path folder = process.path(payload.cwd());
        Path workspace = Stream.iterate(folder, Objects::nonNull, Path::getParent)
                .filter(each -> Files.exists(each.resolve(".git")))
                .findFirst()
                .orElse(folder);

        var environment =
                new ToolCallEnvironment(workspace, process.home(), each -> CurrentBranch.findBranchName(process, each));
        String repository = CurrentBranch.findRepository(process, workspace).orElse(null);
        ObjectNode request = JsonTrees.object()
                .put("user", System.getProperty("user.name"))
                .put("workspace", workspace.toString())
                .put("repository", repository)
                .putPOJO("call", payload.inspect(environment));
        if (JsonTrees.MAPPER.writeValueAsBytes(request).length > MAX_REQUEST_BYTES) {
            // Deny an oversized call only if the service is up. This request throws if it is down.
            client.call("/guard", TIMEOUT, null);
            return Optional.of("This call is too large for ReviewLoop's guard to check. Split it into smaller ones.");
        }
        return client.call("/guard/calls", TIMEOUT, request).path("message").stringValueOpt();
    }
}

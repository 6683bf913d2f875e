package io.reviewloop.ui.cli;

import io.reviewloop.guard.policy.HookPayload;
import io.reviewloop.guard.policy.OwnCliCall;
import io.reviewloop.platform.Problem;
import io.reviewloop.workspace.git.UserGit;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
        name = "hook",
        description =
                "Reads a preToolUse payload of Copilot CLI on standard input, and prints a denial or nothing. It always exits with 0.")
final class GuardHookCommand extends ClientCommand {
    /** Short, because every tool call in a person's session waits for this check. */
    private static final Duration TIMEOUT = Duration.ofSeconds(3);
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
        var call = OwnCliCall.inspect(
                payload,
                process.path(payload.cwd()),
                process.home(),
                new UserGit(process.environment(), process.folder()));
        if (call.exceedsSizeLimit()) {
            // Deny an oversized call only if the service is up. This request throws if it is down.
            client.call("/guard", TIMEOUT, null);
            return Optional.of(OwnCliCall.TOO_LARGE_MESSAGE);
        }
        return client.call("/guard/calls", TIMEOUT, JsonTrees.MAPPER.valueToTree(call))
                .path("message")
                .stringValueOpt();
    }
}

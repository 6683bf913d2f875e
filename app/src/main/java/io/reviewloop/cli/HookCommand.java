package io.reviewloop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.guard.HookPayload;
import io.reviewloop.guard.Site;
import io.reviewloop.model.ToolCall;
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
final class HookCommand extends ClientCommand {
    /** Each of a person's tool calls waits for this. */
    private static final Duration PATIENCE = Duration.ofSeconds(3);
    /** Below the API's limit on a body. */
    private static final int LARGEST = 60 * 1024;

    HookCommand(Shell shell) {
        super(shell);
    }

    /** Any other status would have the CLI deny the call, and a service that is down must not stop a person's work. */
    @Override
    int run(Client client) {
        try {
            refusal(client).map(HookPayload::denial).ifPresent(out::json);
        } catch (RuntimeException e) {
            err.block(
                    "",
                    "ReviewLoop's guard did not check this call. "
                            + (e instanceof Failure ? e.getMessage() : e.toString()));
        }
        return ExitCode.OK;
    }

    private Optional<String> refusal(Client client) {
        HookPayload payload = HookPayload.read(
                        Json.read(shell.in().lines().collect(Collectors.joining("\n"))), Json::read)
                .orElseThrow(() -> new Failure("Standard input is not the payload of a preToolUse hook."));
        Path folder = shell.path(payload.cwd());
        Path workspace = Stream.iterate(folder, Objects::nonNull, Path::getParent)
                .filter(each -> Files.exists(each.resolve(".git")))
                .findFirst()
                .orElse(folder);

        ObjectNode request = Json.object()
                .put("user", System.getProperty("user.name"))
                .put("workspace", workspace.toString())
                .put("repository", Branch.repositoryIn(shell, workspace).orElse(null))
                .set(
                        "call",
                        json(payload.inspect(new Site(workspace, shell.home(), each -> Branch.nameIn(shell, each)))));
        if (Json.write(request).getBytes(UTF_8).length > LARGEST) {
            // Only a service that is up may be the cause of a denial.
            client.get("/guard", PATIENCE);
            return Optional.of("This call names too much for ReviewLoop's guard to check. Split it into smaller ones.");
        }
        return client.post("/guard/calls", request, PATIENCE).path("message").stringValueOpt();
    }

    private static ObjectNode json(ToolCall call) {
        ObjectNode json = Json.object()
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

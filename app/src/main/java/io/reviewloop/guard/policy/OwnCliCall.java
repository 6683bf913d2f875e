package io.reviewloop.guard.policy;

import io.reviewloop.guard.ToolCall;
import io.reviewloop.workspace.git.UserGit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** A tool call in a person's own CLI, as {@code /api/v1/guard/calls} takes it. */
public record OwnCliCall(
        String user, String workspace, @Nullable String repository, ToolCall call) {
    public static final String TOO_LARGE_MESSAGE =
            "This call is too large for ReviewLoop's guard to check. Split it into smaller ones.";

    /** Below the API's limit on the size of a request body. */
    private static final int MAX_BYTES = 60 * 1024;

    /** This follows links and asks git, so it must run on the person's machine, and as that person. */
    public static OwnCliCall inspect(HookPayload payload, Path folder, Path home, UserGit git) {
        Path workspace = Stream.iterate(folder, Objects::nonNull, Path::getParent)
                .filter(each -> Files.exists(each.resolve(".git")))
                .findFirst()
                .orElse(folder);
        return new OwnCliCall(
                System.getProperty("user.name"),
                workspace.toString(),
                git.findRepository(workspace).orElse(null),
                payload.inspect(new ToolCallEnvironment(workspace, home, git::findBranchName)));
    }

    public boolean exceedsSizeLimit() {
        return JsonMapper.shared().writeValueAsBytes(this).length > MAX_BYTES;
    }
}

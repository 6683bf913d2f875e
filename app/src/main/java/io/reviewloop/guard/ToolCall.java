package io.reviewloop.guard;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What a tool call would do, as analysed on the machine that makes it. It holds no file contents, so {@code arguments}
 * may be shown. {@code identity} stays the same in another checkout. A path is relative if it is in the workspace, and
 * otherwise starts with {@code ~/} or at the root. {@code paths} has every named file, both as written and with links
 * resolved, and {@code writes} has the resolved files that would change.
 */
public record ToolCall(
        String tool,
        String arguments,
        String identity,
        List<List<String>> commands,
        List<GitPush> pushes,
        List<String> paths,
        List<String> writes) {
    /** {@code branch} is {@link #EVERY} for a push of all branches, and empty if the branch is not known. */
    public record GitPush(String branch, boolean forced) {
        public static final String EVERY = "*";

        public GitPush {
            requireNonNull(branch);
        }
    }

    /** Rejects nulls, because a tool call also arrives over REST, where any member can be missing. */
    public ToolCall {
        Stream.of(tool, arguments, identity).forEach(Objects::requireNonNull);
        commands = commands.stream().map(List::copyOf).toList();
        pushes = List.copyOf(pushes);
        paths = List.copyOf(paths);
        writes = List.copyOf(writes);
    }

    public static boolean isOutside(String path) {
        return path.startsWith("/") || path.startsWith("~/");
    }
}

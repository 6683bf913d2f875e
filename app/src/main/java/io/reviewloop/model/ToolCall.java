package io.reviewloop.model;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What a tool call would do, as worked out where it is made. It holds no file's contents. A path is relative if it is in
 * the workspace, and otherwise starts with {@code ~/} or at the root.
 *
 * @param arguments as they may be shown
 * @param identity a digest, which is the same when the call is made again in another checkout
 * @param commands the words of each command in a shell line
 * @param paths every file that it names, both as written and with links followed
 * @param writes the files that it would change, with links followed
 */
public record ToolCall(
        String tool,
        String arguments,
        String identity,
        List<List<String>> commands,
        List<GitPush> pushes,
        List<String> paths,
        List<String> writes) {
    /** {@code branch} is {@link #EVERY} for all of them, and empty where it is not known. */
    public record GitPush(String branch, boolean forced) {
        public static final String EVERY = "*";

        public GitPush {
            requireNonNull(branch);
        }
    }

    /** It also arrives over REST, where any member can be missing. */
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

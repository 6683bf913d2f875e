package io.reviewloop.guard.policy;

import static io.reviewloop.platform.messages.TextFormat.truncate;

import io.reviewloop.guard.ToolCall;
import io.reviewloop.platform.secrets.Sha256Digest;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Collects what one tool call would do: the commands it runs, the branches it pushes and the files it accesses. */
final class ToolCallEffects {
    private static final Pattern DEVICE = Pattern.compile("/dev/(null|stdout|stderr|tty|fd/\\d+)");
    private static final int MAX_WORD_LENGTH = 500;

    private final ToolCallEnvironment environment;
    private final Set<List<String>> commands = new LinkedHashSet<>();
    private final Set<ToolCall.GitPush> pushes = new LinkedHashSet<>();
    private final Set<String> paths = new TreeSet<>();
    private final Set<String> writes = new TreeSet<>();

    ToolCallEffects(ToolCallEnvironment environment) {
        this.environment = environment;
    }

    ToolCallEnvironment environment() {
        return environment;
    }

    Path resolveFolder(Path folder, String target) {
        return environment.resolve(folder, target).orElse(folder).normalize();
    }

    void addCommand(List<String> words) {
        commands.add(words.stream().map(word -> truncate(word, MAX_WORD_LENGTH)).toList());
    }

    void pushes(ToolCall.GitPush push) {
        pushes.add(push);
    }

    void addPath(Path folder, String rawPath) {
        if (!rawPath.isEmpty() && !rawPath.contains("\n")) {
            environment.resolve(folder, rawPath).ifPresent(path -> {
                paths.add(environment.toPolicyPath(path.normalize()));
                paths.add(environment.toPolicyPath(ToolCallEnvironment.resolveLinks(path)));
            });
        }
    }

    void writes(Path folder, String rawPath) {
        if (!rawPath.isEmpty() && !DEVICE.matcher(rawPath).matches()) {
            addPath(folder, rawPath);
            Optional<Path> file = environment.resolve(folder, rawPath).map(ToolCallEnvironment::resolveLinks);
            file.map(environment::toPolicyPath).ifPresent(writes::add);
        }
    }

    /** Removing or renaming a symbolic link affects the link itself, not its target. */
    void addUnlink(Path folder, String rawPath) {
        environment.resolve(folder, rawPath).ifPresent(path -> {
            if (rawPath.endsWith("/") || path.getParent() == null) {
                writes(folder, rawPath);
            } else {
                Path link = ToolCallEnvironment.resolveLinks(path.getParent()).resolve(path.getFileName());
                String entry = environment.toPolicyPath(link.normalize());
                paths.add(entry);
                writes.add(entry);
            }
        });
    }

    /** {@code distinguishingText} separates this call from others with the same files and branches. */
    ToolCall toToolCall(String tool, String displayText, String distinguishingText) {
        String portable = distinguishingText.replace(environment.workspace().toString(), ".");
        String identity =
                Sha256Digest.of(List.of(tool, portable, pushes.toString(), paths.toString(), writes.toString()));
        return new ToolCall(
                tool,
                displayText,
                identity,
                List.copyOf(commands),
                List.copyOf(pushes),
                List.copyOf(paths),
                List.copyOf(writes));
    }
}

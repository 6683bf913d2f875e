package io.reviewloop.guard.policy;

import io.reviewloop.guard.ToolCall;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.platform.secrets.SecretMasker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** What a coding agent's CLI sends to a hook before a tool call, in the {@code preToolUse} or {@code PreToolUse} format. */
public record HookPayload(String tool, JsonNode arguments, String cwd) {
    /** The {@code PreToolUse} format also uses different tool names. */
    private static final Map<String, String> NATIVE_NAMES = Map.of(
            "Bash", "bash",
            "Read", "view",
            "Write", "create",
            "Edit", "edit",
            "Grep", "grep",
            "Glob", "glob",
            "AskUserQuestion", "ask_user");

    private static final Pattern SHELL = Pattern.compile("(write_)?(bash|powershell)|(local_)?shell");
    private static final Pattern EDITOR =
            Pattern.compile("(?i)create|write|\\w*edit\\w*|str_replace\\w*|insert|.*(write|edit|move)_file");
    private static final Pattern PATCH_HEADER =
            Pattern.compile("(?m)^\\h*\\*\\*\\* (?:(?:Add|Update|Delete) File|Move to):(.+)$");
    private static final int MAX_DISPLAY_LENGTH = 8000;

    /** Returns empty if no tool is named. {@code parser} reads JSON from a string, or returns a missing node. */
    public static Optional<HookPayload> read(JsonNode payload, Function<String, JsonNode> parser) {
        boolean camelCase = payload.has("toolName");
        String tool = payload.path(camelCase ? "toolName" : "tool_name").stringValue("");
        JsonNode arguments = payload.path(camelCase ? "toolArgs" : "tool_input");
        if (arguments.isString() && parser.apply(arguments.asString()).isObject()) {
            arguments = parser.apply(arguments.asString());
        }
        String name = tool.equals("Edit") && arguments.isString() ? "apply_patch" : nativeName(tool);
        String cwd = payload.path("cwd").stringValue("");
        return tool.isBlank() ? Optional.empty() : Optional.of(new HookPayload(name, arguments, cwd));
    }

    /** Returns the name by which the guard knows a tool. */
    public static String nativeName(String tool) {
        return NATIVE_NAMES.getOrDefault(tool, tool);
    }

    /** Our hooks only ever deny, because an "allow" would override the CLI's own restrictions. */
    public static JsonNode denial(String reason) {
        ObjectNode denial = JsonNodeFactory.instance.objectNode();
        return denial.put("permissionDecision", "deny").put("permissionDecisionReason", reason);
    }

    public ToolCall inspect(ToolCallEnvironment environment) {
        Path folder = environment.resolve(environment.workspace(), cwd).orElse(environment.workspace());
        var effects = new ToolCallEffects(environment);
        if (SHELL.matcher(tool).matches()) {
            String text = String.join("\n", stringArguments("command", "input"));
            var line = new ShellLineParser(text);
            new ShellCommandAnalyzer(effects, folder).analyze(line.parts());
            // Codex also takes a patch as a here-document.
            if (text.contains("apply_patch")) {
                PATCH_HEADER
                        .matcher(text)
                        .results()
                        .forEach(
                                header -> effects.writes(folder, header.group(1).strip()));
            }
            return effects.toToolCall(tool, maskForDisplay(line.displayText(), environment), text);
        }
        if (tool.equals("apply_patch")) {
            String patch = arguments.isString()
                    ? arguments.asString()
                    : String.join("\n", stringArguments("input", "patch", "command"));
            List<MatchResult> headers = PATCH_HEADER.matcher(patch).results().toList();
            headers.forEach(header -> effects.writes(folder, header.group(1).strip()));
            String files = headers.stream()
                    .map(header -> header.group().strip().substring(4))
                    .collect(Collectors.joining(", "));
            return effects.toToolCall(
                    tool, maskForDisplay(files + " " + ToolArgumentFormatter.describeSize(patch), environment), "");
        }
        boolean edits =
                EDITOR.matcher(tool).matches() && !stringArguments("command").contains("view");
        List<String> files = stringArguments("path", "paths", "file_path", "filePath", "source", "destination");
        BiConsumer<Path, String> access = edits ? effects::writes : effects::addPath;
        files.forEach(file -> access.accept(folder, file));
        stringArguments("glob").forEach(glob -> effects.addPath(folder, glob));
        // A model rarely repeats an edit exactly, so a file tool's call is identified only by its files.
        boolean isFileTool = !files.isEmpty() && (edits || tool.equals("view"));
        String shown = maskForDisplay(ToolArgumentFormatter.format(arguments), environment);
        return effects.toToolCall(tool, shown, isFileTool ? "" : flatten(arguments));
    }

    private static String flatten(JsonNode node) {
        Stream<String> parts = node.isObject()
                ? node.properties().stream()
                        .map(member -> member.getKey() + "=" + flatten(member.getValue()))
                        .sorted()
                : node.valueStream().map(HookPayload::flatten);
        return node.isContainer() ? parts.collect(Collectors.joining("\0", "[", "]")) : node.asString("");
    }

    private List<String> stringArguments(String... names) {
        return Stream.of(names)
                .map(arguments::path)
                .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
                .filter(JsonNode::isString)
                .map(JsonNode::asString)
                .toList();
    }

    private static String maskForDisplay(String text, ToolCallEnvironment environment) {
        String masked = new SecretMasker(List.of()).mask(text.replace(environment.workspace() + "/", "./"));
        return TextFormat.truncate(masked, MAX_DISPLAY_LENGTH);
    }
}

package io.reviewloop.guard;

import io.reviewloop.model.Prose;
import io.reviewloop.model.ToolCall;
import io.reviewloop.secrets.Masking;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** What Copilot CLI sends a hook before a tool call, in the spelling of {@code preToolUse} or of {@code PreToolUse}. */
public record HookPayload(String tool, JsonNode arguments, String cwd) {
    /** The second spelling renames the tools too. */
    private static final Map<String, String> NATIVE_NAMES = Map.of(
            "Bash",
            "bash",
            "Read",
            "view",
            "Write",
            "create",
            "Edit",
            "edit",
            "Grep",
            "grep",
            "Glob",
            "glob",
            "AskUserQuestion",
            "ask_user");

    private static final Pattern SHELL = Pattern.compile("(write_)?(bash|powershell)|(local_)?shell");
    private static final Pattern EDITOR =
            Pattern.compile("(?i)create|write|\\w*edit\\w*|str_replace\\w*|insert|.*(write|edit|move)_file");
    private static final Pattern PATCH_HEADER =
            Pattern.compile("(?m)^\\h*\\*\\*\\* (?:(?:Add|Update|Delete) File|Move to):(.+)$");
    private static final int LONGEST_SHOWN = 8000;

    /** Empty if it names no tool. {@code parser} reads arguments that come as JSON in a string, or gives a missing node. */
    public static Optional<HookPayload> read(JsonNode payload, Function<String, JsonNode> parser) {
        boolean camel = payload.has("toolName");
        String tool = payload.path(camel ? "toolName" : "tool_name").stringValue("");
        JsonNode arguments = payload.path(camel ? "toolArgs" : "tool_input");
        if (arguments.isString() && parser.apply(arguments.asString()).isObject()) {
            arguments = parser.apply(arguments.asString());
        }
        String name =
                tool.equals("Edit") && arguments.isString() ? "apply_patch" : NATIVE_NAMES.getOrDefault(tool, tool);
        return tool.isBlank()
                ? Optional.empty()
                : Optional.of(
                        new HookPayload(name, arguments, payload.path("cwd").stringValue("")));
    }

    /** The only thing that a hook of ours ever says. An "allow" would override the CLI's own limits. */
    public static JsonNode denial(String reason) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("permissionDecision", "deny")
                .put("permissionDecisionReason", reason);
    }

    public ToolCall inspect(Site site) {
        Path folder = site.resolve(site.workspace(), cwd).orElse(site.workspace());
        var effects = new Effects(site);
        if (SHELL.matcher(tool).matches()) {
            String text = String.join("\n", texts("command", "input"));
            var line = new ShellLine(text);
            new ShellEffects(effects, folder).walk(line.parts());
            return effects.of(tool, shown(line.shown(), site), text);
        }
        if (tool.equals("apply_patch")) {
            String patch = arguments.isString() ? arguments.asString() : String.join("\n", texts("input", "patch"));
            List<MatchResult> headers = PATCH_HEADER.matcher(patch).results().toList();
            headers.forEach(header -> effects.writes(folder, header.group(1).strip()));
            String files = headers.stream()
                    .map(header -> header.group().strip().substring(4))
                    .collect(Collectors.joining(", "));
            return effects.of(tool, shown(files + " " + Arguments.size(patch), site), "");
        }
        boolean edits = EDITOR.matcher(tool).matches() && !texts("command").contains("view");
        List<String> files = texts("path", "paths", "file_path", "filePath", "source", "destination");
        files.forEach(file -> {
            if (edits) {
                effects.writes(folder, file);
            } else {
                effects.names(folder, file);
            }
        });
        texts("glob").forEach(glob -> effects.names(folder, glob));
        // A model seldom words an edit the same way twice, so a file tool is known by its files.
        boolean isFileTool = !files.isEmpty() && (edits || tool.equals("view"));
        return effects.of(tool, shown(Arguments.show(arguments), site), isFileTool ? "" : flat(arguments));
    }

    private static String flat(JsonNode node) {
        Stream<String> parts = node.isObject()
                ? node.properties().stream()
                        .map(member -> member.getKey() + "=" + flat(member.getValue()))
                        .sorted()
                : node.valueStream().map(HookPayload::flat);
        return node.isContainer() ? parts.collect(Collectors.joining("\0", "[", "]")) : node.asString("");
    }

    private List<String> texts(String... names) {
        return Stream.of(names)
                .map(arguments::path)
                .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
                .filter(JsonNode::isString)
                .map(JsonNode::asString)
                .toList();
    }

    private static String shown(String text, Site site) {
        return Prose.clip(new Masking(List.of()).mask(text.replace(site.workspace() + "/", "./")), LONGEST_SHOWN);
    }
}

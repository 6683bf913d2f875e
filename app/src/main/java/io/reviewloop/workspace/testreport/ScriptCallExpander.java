package io.reviewloop.workspace.testreport;

import io.reviewloop.workspace.Makefile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.util.StringUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Replaces a command's calls to shell scripts, package scripts and Make targets with the steps that they run. */
public final class ScriptCallExpander {
    private static final int MAX_CALLS = 50;
    private static final Pattern CHANGE_FOLDER = Pattern.compile("(?:cd|pushd) (.*)");
    private static final Pattern INLINE_SHELL = Pattern.compile("(?s)(?:ba)?sh -\\w*c (['\"])(.*)\\1");
    private static final Pattern SHELL_FILE =
            Pattern.compile("((?:(?:ba)?sh(?: -[eux]+)?|source|\\.) )?([\\w./-]+)( .*|)");
    private static final Pattern PACKAGE_SCRIPT = Pattern.compile(
            "(?:npm|pnpm|yarn|bun(?= run))(?: (?:-s|--silent))?"
                    + "(?: (?:--prefix|-C|--dir|--cwd)[ =](\\S+))?(?: run(?:-script)?)?(?: (?:-s|--silent))? (\\w[\\w:.-]*)( .*|)");
    private static final Pattern OTHER_PACKAGES =
            Pattern.compile(" (?:-[rwCF]|-ws|--(?:workspaces?|recursive|filter|prefix|dir|cwd))\\b");
    private static final Pattern MAKE =
            Pattern.compile("make(?: -C (\\S+))?(?: -s)?((?: \\w[\\w./-]*+)++)( +\\d?[|>].*|)");

    private final Function<String, Optional<String>> files;
    private int calls;

    private ScriptCallExpander(Function<String, Optional<String>> files) {
        this.files = files;
    }

    /** Returns one step a line, and keeps a call that it cannot follow. {@code files} takes paths from the root. */
    public static String expand(String command, String folder, Function<String, Optional<String>> files) {
        return String.join("\n", new ScriptCallExpander(files).steps(command, folder));
    }

    private List<String> steps(String script, String start) {
        List<String> steps = new ArrayList<>();
        String folder = start;
        for (String step : ShellStepClassifier.split(script)) {
            Matcher change = CHANGE_FOLDER.matcher(step);
            if (change.matches()) {
                folder = resolve(folder, change.group(1).replaceAll("['\"]", ""));
            }
            steps.addAll(expandCall(ShellStepClassifier.withoutWrappers(step), folder)
                    .orElse(List.of(step)));
        }
        return steps;
    }

    private Optional<List<String>> expandCall(String step, String folder) {
        Matcher inline = INLINE_SHELL.matcher(step);
        Matcher script = PACKAGE_SCRIPT.matcher(step);
        Matcher make = MAKE.matcher(step);
        Matcher file = SHELL_FILE.matcher(step);
        if (inline.matches()) {
            return follow(Optional.of(inline.group(2)), folder, "");
        }
        if (script.matches() && !OTHER_PACKAGES.matcher(script.group(3)).find()) {
            String targetFolder = script.group(1) == null ? folder : resolve(folder, script.group(1));
            return follow(packageScript(targetFolder, script.group(2), script.group(3)), targetFolder, "");
        }
        if (make.matches()) {
            String targetFolder = make.group(1) == null ? folder : resolve(folder, make.group(1));
            Optional<String> recipes = Makefile.FILE_NAMES.stream()
                    .flatMap(name -> files.apply(resolve(targetFolder, name)).stream())
                    .findFirst()
                    .flatMap(text -> MakefileExpander.script(text, make.group(2)));
            return follow(recipes, targetFolder, make.group(3));
        }
        if (file.matches()
                && (file.group(1) != null || file.group(2).contains("/"))
                && !ShellStepClassifier.isBuildWrapper(step)) {
            Optional<String> text = files.apply(resolve(folder, file.group(2)))
                    .filter(content -> file.group(1) != null
                            || file.group(2).endsWith(".sh")
                            || content.lines().limit(1).anyMatch(line -> line.matches("#!.*sh\\b.*")));
            return follow(text, folder, file.group(3));
        }
        return Optional.empty();
    }

    /** {@code rest} is what follows the call. It may hold a pipe, or an option such as --bail that is passed on. */
    private Optional<List<String>> follow(Optional<String> script, String folder, String rest) {
        return script.filter(text -> ++calls <= MAX_CALLS).map(text -> steps(text.strip() + rest, folder));
    }

    private Optional<String> packageScript(String folder, String name, String arguments) {
        try {
            JsonNode scripts = JsonMapper.shared()
                    .readTree(files.apply(resolve(folder, "package.json")).orElse("{}"))
                    .path("scripts");
            String before = scripts.path("pre" + name).asString("");
            String after = scripts.path("post" + name).asString("");
            return scripts.path(name)
                    .stringValueOpt()
                    .map(script -> String.join("\n", before, script + arguments, after));
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }

    private static String resolve(String folder, String path) {
        return StringUtils.cleanPath(folder.isEmpty() ? path : folder + "/" + path)
                .replaceFirst("^\\./", "");
    }
}

package io.reviewloop.workspace.discovery;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tracks the shell variables whose values are in the script's text, so that "cd $APP" leads to a known folder. */
record ShellVariableResolver(Map<String, String> values) {
    private static final Pattern VARIABLE_REFERENCE = Pattern.compile("\\$\\{(\\w+)}|\\$(\\w+)");
    private static final Pattern ASSIGNMENT = Pattern.compile("([A-Za-z_]\\w*)=(.*)");
    private static final Pattern OWN_FOLDER =
            Pattern.compile("\\$\\( *dirname +(-- +)?\"?\\$\\{?(0|BASH_SOURCE(\\[0])?)}?\"? *\\)");
    private static final Pattern ABSOLUTE =
            Pattern.compile("\\$\\( *cd +(?:-- +)?\"?([^\"\\s;]{1,200})\"?([\\w./]*)[^()\\n]{0,40}pwd(?: -P)? *\\)");
    private static final int MAX_VALUE_LENGTH = 300;

    ShellVariableResolver {
        values = new HashMap<>(values);
    }

    /** A script's text, with the common idioms for finding its own folder replaced by that folder. */
    static String withScriptFolderResolved(String script, String path) {
        String resolved = OWN_FOLDER
                .matcher(script.replace("$(git rev-parse --show-toplevel)", "$GITHUB_WORKSPACE"))
                .replaceAll(Matcher.quoteReplacement("$GITHUB_WORKSPACE/" + RepositoryPaths.parent(path)));
        return ABSOLUTE.matcher(resolved).replaceAll("$1$2");
    }

    /** The call's words with known variables substituted. An assignment is remembered, unless it is conditional. */
    List<String> substitute(ShellScriptParser.Call call) {
        List<String> words = call.words().stream().map(this::substitute).toList();
        Matcher assignment = ASSIGNMENT.matcher(words.get(words.size() - 1));
        if (assignment.matches() && (words.size() == 1 || words.get(0).matches("export|readonly"))) {
            values.put(assignment.group(1), call.conditional() ? "$" + assignment.group(1) : assignment.group(2));
        }
        return words;
    }

    private String substitute(String word) {
        return VARIABLE_REFERENCE.matcher(word).replaceAll(use -> {
            String value = values.getOrDefault(use.group(use.group(1) == null ? 2 : 1), use.group());
            return Matcher.quoteReplacement(value.length() > MAX_VALUE_LENGTH ? use.group() : value);
        });
    }
}

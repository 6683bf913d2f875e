package io.reviewloop.discovery;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The shell variables whose values can be read from the text, so that "cd $APP" leads to a known folder. */
final class Variables {
    private static final Pattern USE = Pattern.compile("\\$\\{(\\w+)}|\\$(\\w+)");
    private static final Pattern ASSIGNMENT = Pattern.compile("([A-Za-z_]\\w*)=(.*)");
    private static final Pattern OWN_FOLDER =
            Pattern.compile("\\$\\( *dirname +(-- +)?\"?\\$\\{?(0|BASH_SOURCE(\\[0])?)}?\"? *\\)");
    private static final Pattern ABSOLUTE =
            Pattern.compile("\\$\\( *cd +(?:-- +)?\"?([^\"\\s;]{1,200})\"?([\\w./]*)[^()\\n]{0,40}pwd(?: -P)? *\\)");
    private static final int LONGEST = 300;

    private final Map<String, String> values;

    Variables(Map<String, String> env) {
        this.values = new HashMap<>(env);
    }

    /** A script's text, with the usual ways to find its own folder replaced by that folder. */
    static String located(String script, String path) {
        String located = OWN_FOLDER
                .matcher(script.replace("$(git rev-parse --show-toplevel)", "$GITHUB_WORKSPACE"))
                .replaceAll(Matcher.quoteReplacement("$GITHUB_WORKSPACE/" + Folders.parent(path)));
        return ABSOLUTE.matcher(located).replaceAll("$1$2");
    }

    /** The call's words with known values filled in. An assignment is remembered, unless it may not run. */
    List<String> fill(Shell.Call call) {
        List<String> words = call.words().stream().map(this::fill).toList();
        Matcher assignment = ASSIGNMENT.matcher(words.get(words.size() - 1));
        if (assignment.matches() && (words.size() == 1 || words.get(0).matches("export|readonly"))) {
            values.put(assignment.group(1), call.conditional() ? "$" + assignment.group(1) : assignment.group(2));
        }
        return words;
    }

    private String fill(String word) {
        return USE.matcher(word).replaceAll(use -> {
            String value = values.getOrDefault(use.group(use.group(1) == null ? 2 : 1), use.group());
            return Matcher.quoteReplacement(value.length() > LONGEST ? use.group() : value);
        });
    }
}

package io.reviewloop.workspace.testreport;

import io.reviewloop.workspace.Makefile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lists the commands that Make runs for some targets. It gives up when unsure, because no step may be missed. */
final class MakefileExpander {

    private static final int MAX_TARGETS = 200;
    private static final Pattern VARIABLE_REFERENCE = Pattern.compile("\\$[({]([\\w.-]+)[)}]");

    private final Map<String, String> variables = new HashMap<>(Map.of("MAKE", "make"));
    private final Map<String, Makefile.Recipe> rules;
    private final Set<String> visitedTargets = new HashSet<>();
    private final List<String> script = new ArrayList<>();

    private MakefileExpander(List<String> lines) {
        var makefile = new Makefile(lines, false);
        // A variable that is assigned more than once is treated as unknown.
        makefile.forEachAssignment((name, value) -> variables.merge(name, value, (one, two) -> "$(" + name + ")"));
        rules = makefile.recipes(this::words, this::words);
    }

    /** Empty if a target is unknown, or if an included file could extend a target. */
    static Optional<String> script(String text, String targets) {
        List<String> lines = Makefile.logicalLines(text).toList();
        var makefile = new MakefileExpander(lines);
        List<String> names = makefile.words(targets);
        if (lines.stream().anyMatch(line -> line.matches(" *[-s]?include .*"))
                || !makefile.rules.keySet().containsAll(names)) {
            return Optional.empty();
        }
        names.forEach(makefile::expandTarget);
        return Optional.of(String.join("\n", makefile.script));
    }

    private void expandTarget(String target) {
        Makefile.Recipe rule = rules.get(target);
        if (rule == null || visitedTargets.size() > MAX_TARGETS) {
            // A source file needs no commands. Any other target may have a pattern rule, so it remains a call to Make.
            if (rule != null || !target.matches("[\\w./-]*\\.\\w+")) {
                script.add("make -- " + target);
            }
        } else if (visitedTargets.add(target)) {
            rule.prerequisites().forEach(this::expandTarget);
            rule.lines().forEach(line -> script.add(Makefile.toShell(expandVariables(line))));
        }
    }

    private List<String> words(String text) {
        return Stream.of(expandVariables(text).split("[\\s|]+"))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    private String expandVariables(String text) {
        return VARIABLE_REFERENCE
                .matcher(TestOutputLines.truncate(text))
                .replaceAll(use -> Matcher.quoteReplacement(
                        TestOutputLines.truncate(variables.getOrDefault(use.group(1), use.group()))));
    }
}

package io.reviewloop.testreport;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lists what Make runs for some targets. Unlike discovery it gives up on a doubt, because no step may be missed. */
final class Makefile {
    private record Rule(List<String> needs, List<String> lines) {}

    private static final int MOST_TARGETS = 200;
    private static final Pattern VARIABLE = Pattern.compile("(?:export +)?([\\w.-]+) *[:?+!]*= *(.*)");
    private static final Pattern RULE = Pattern.compile("([^\\s:#][^:#]*)::?([^#;]*)(?:;(.*)|#.*)?");
    private static final Pattern USE = Pattern.compile("\\$[({]([\\w.-]+)[)}]");

    private final Map<String, String> variables = new HashMap<>(Map.of("MAKE", "make"));
    private final Map<String, Rule> rules = new HashMap<>();
    private final Set<String> made = new HashSet<>();
    private final List<String> script = new ArrayList<>();

    private Makefile(List<String> lines) {
        List<Rule> current = new ArrayList<>();
        for (String line : lines) {
            Matcher variable = VARIABLE.matcher(line);
            Matcher rule = RULE.matcher(line);
            if (line.startsWith("\t")) {
                current.forEach(each -> each.lines().add(line.strip()));
            } else if (variable.matches()) {
                // Which of several values holds is not worked out, so the variable stays unknown.
                variables.merge(variable.group(1), variable.group(2), (one, two) -> "$(" + variable.group(1) + ")");
            } else if (rule.matches()) {
                current.clear();
                for (String name : words(rule.group(1))) {
                    Rule each = rules.computeIfAbsent(name, key -> new Rule(new ArrayList<>(), new ArrayList<>()));
                    each.needs().addAll(words(rule.group(2)));
                    Optional.ofNullable(rule.group(3)).ifPresent(each.lines()::add);
                    current.add(each);
                }
            }
        }
    }

    /** Empty if a target is unknown, or if an included file could add to it. */
    static Optional<String> script(String text, String targets) {
        List<String> lines = text.replace("\\\n", " ").lines().toList();
        var makefile = new Makefile(lines);
        List<String> names = makefile.words(targets);
        if (lines.stream().anyMatch(line -> line.matches(" *[-s]?include .*"))
                || !makefile.rules.keySet().containsAll(names)) {
            return Optional.empty();
        }
        names.forEach(makefile::make);
        return Optional.of(String.join("\n", makefile.script));
    }

    private void make(String target) {
        Rule rule = rules.get(target);
        if (rule == null || made.size() > MOST_TARGETS) {
            // A source file needs nothing. Anything else may have a pattern rule, and stays a call of Make.
            if (rule != null || !target.matches("[\\w./-]*\\.\\w+")) {
                script.add("make -- " + target);
            }
        } else if (made.add(target)) {
            rule.needs().forEach(this::make);
            rule.lines().stream()
                    .map(line -> expanded(line)
                            .replaceFirst("^@?-(.*)", "$1 || true")
                            .replaceFirst("^[@+]+", ""))
                    .forEach(script::add);
        }
    }

    private List<String> words(String text) {
        return Pattern.compile("[\\s|]+")
                .splitAsStream(expanded(text))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    private String expanded(String text) {
        return USE.matcher(Lines.cut(text))
                .replaceAll(
                        use -> Matcher.quoteReplacement(Lines.cut(variables.getOrDefault(use.group(1), use.group()))));
    }
}

package io.reviewloop.discovery;

import io.reviewloop.model.BaseFiles;
import io.reviewloop.model.ShellCommand;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class Make implements Tool {
    private static final Pattern COMMAND =
            Pattern.compile("make(?: -j ?\\d*)?((?: (?:all|build|lint|vet|tests?|check))+)");
    private static final Pattern TESTS = Pattern.compile("tests?|check");

    /** Its targets, then its prerequisites and recipe. */
    private static final Pattern RULE =
            Pattern.compile("(?m)^([^\\s:=#][^:=#\\n]*+)::?+(?!=)(.*+(?:\\n++(?:[\\t#]|if|else|endif).*+)*+)");

    private static final Pattern VARIABLE = Pattern.compile("(?m)^(?:export +)?(\\w+) *[:?+!]*=(.*)");

    @Override
    public boolean isUsedIn(BaseFiles files) {
        return makefile(files).isPresent();
    }

    @Override
    public Optional<Role> roleOf(String command, BaseFiles files) {
        Matcher make = COMMAND.matcher(command);
        if (!make.matches()) {
            return Optional.empty();
        }
        List<String> targets = List.of(make.group(1).strip().split(" ", -1));
        return Optional.of(targets.stream().anyMatch(TESTS.asMatchPredicate()) ? Role.TEST : Role.CHECK)
                .filter(role -> targets.stream().allMatch(target -> isHarmless(target, files)));
    }

    @Override
    public List<ShellCommand> conventional(BaseFiles files) {
        return firstHarmless(files, "test", "check");
    }

    @Override
    public List<ShellCommand> format(BaseFiles files, String workflows) {
        return firstHarmless(files, "format", "fmt");
    }

    private static List<ShellCommand> firstHarmless(BaseFiles files, String... targets) {
        return Stream.of(targets)
                .filter(target -> isHarmless(target, files))
                .limit(1)
                .map(target ->
                        new ShellCommand("make " + target, makefile(files).orElseThrow()))
                .toList();
    }

    /** The target's rule, and every rule and variable that it names, however indirectly. */
    private static boolean isHarmless(String target, BaseFiles files) {
        String text = files.text(makefile(files).orElseThrow()).replace("\\\n", " ");
        Map<String, String> bodies = new HashMap<>();
        RULE.matcher(text)
                .results()
                .forEach(rule -> Stream.of(rule.group(1).strip().split("\\s+", -1))
                        .forEach(name -> bodies.merge(
                                name, rule.group(2).replaceAll("(?m)(^|\\s)#.*", "") + "\n", String::concat)));
        if (!bodies.containsKey(target)) {
            return false;
        }
        VARIABLE.matcher(text)
                .results()
                .forEach(variable -> bodies.merge(variable.group(1), variable.group(2) + "\n", String::concat));
        return Scripts.reachable(
                        target,
                        name -> Stream.of(bodies.getOrDefault(name, "").split("[^\\w./-]+", -1))
                                .filter(bodies::containsKey))
                .stream()
                .allMatch(name -> Scripts.isFit(bodies.getOrDefault(name, "")));
    }

    private static Optional<String> makefile(BaseFiles files) {
        return files.firstOf("GNUmakefile", "makefile", "Makefile");
    }
}

package io.reviewloop.workspace.testreport;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites a failed test command so that it continues after a failing test and names the tests that pass. */
public final class FailFastDisabler {
    private static final Pattern GO_TEST = Pattern.compile("\\bgo(?: -C \\S+)? test\\b");
    private static final Pattern SUREFIRE_FAILURE =
            Pattern.compile("(?m)^\\[ERROR] Failed to execute goal \\S*(?:surefire|failsafe)");

    private FailFastDisabler() {}

    /** Returns empty if no rewrite is known. Variables, unlike options, also reach a runner inside a script. */
    public static Optional<String> rewrite(String command, String output) {
        String text = command.replaceAll(" (?:--bail(?:[= ]\\d+)?|--?failfast)(?=\\s|$)", "");
        if (!text.contains("--no-fail-fast")) {
            text = text.replaceAll("\\bcargo(?: \\+\\S+)? test(?=\\s|$)", "$0 --no-fail-fast");
        }
        if (!text.contains("--continue")) {
            text = text.replaceAll("(?m)(?:^|&& |; )\\s*(?:sh )?(?:\\S*/)?gradlew?(?= )", "$0 --continue");
        }
        if (output.contains("! stopping after ") || output.contains("Interrupted: stopping after ")) {
            // If an option is repeated, pytest uses the last value, and the values from its settings come first.
            text = text.replaceAll(" (?:-x|--exitfirst|--maxfail[= ]\\d+)(?=\\s|$)(?<!sh -x|set -x)", "")
                    .replaceAll("(pytest\\b[^;&|\\n]* -[vsql]*)x(?=[vsql]*(?:\\s|$))", "$1");
            text = withOption("PYTEST_ADDOPTS", "--maxfail=0", text);
        }
        if (output.contains("--- FAIL: ") && !output.contains("=== RUN ")) {
            Matcher call = GO_TEST.matcher(text);
            text = call.find() ? call.replaceAll("$0 -v") : withOption("GOFLAGS", "-v", text);
        }
        // A build whose tests fail must not get as far as publishing.
        if (SUREFIRE_FAILURE.matcher(output).find() && !text.contains("deploy")) {
            text = withOption("MAVEN_OPTS", "-Dmaven.test.failure.ignore=true", text);
        }
        return Optional.of(text).filter(other -> !other.equals(command));
    }

    private static String withOption(String variable, String option, String command) {
        return "export %1$s=\"${%1$s-} %2$s\"\n%3$s".formatted(variable, option, command);
    }
}

package io.reviewloop.workspace.discovery;

import io.reviewloop.workspace.discovery.CommandActivity.Kind;
import io.reviewloop.workspace.discovery.DiscoveredJob.Task;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Identifies which tests a program runs, by the program's name and the arguments that select tests. */
record TestSelection(String folder, String program, Set<String> arguments) {
    /** Options that choose tests. The others set versions, coverage, reporting and the like. */
    private static final Pattern SELECTING_OPTION = Pattern.compile(
            "-[kmpecP]|-P[^=.]+|-pl|-tags|-run|-Dtest|--(test|tests|lib|bins?|doc|package|projects?"
                    + "|config|(exclude-)?group|testsuite|suite|filter|grep|shard|ignore|exclude|selectProjects|testPathPatterns?|workspace)");
    /** Options whose value is the next word, and says nothing about which tests run. */
    private static final Pattern IRRELEVANT_OPTION_WITH_VALUE = Pattern.compile(
            "(?i)-[njoD]|--?(features|cov|cov-\\w+|cover(profile|mode|pkg)|coverage-\\w+|reporter|logger|junit-?xml"
                    + "|log-junit|timeout|count|parallel|jobs|target|framework|configuration|verbosity|python|color|profile|preset|test-dir)|-C");

    private static final Pattern IRRELEVANT_ARGUMENT =
            Pattern.compile("\\./\\.\\.\\.|\\.|clean|run|(py)?[\\d.]*|\\$.*");

    /** A project with several build systems runs the same tests through each. */
    private static final Pattern OTHER_BUILD_SYSTEM = Pattern.compile("bazel\\w*|meson|ctest|tinygo");

    private static final String FEATURES = "--features";

    /** Whether the job runs all the tests of the task. */
    static boolean isRunBy(Task task, DiscoveredJob job) {
        List<TestSelection> run =
                job.tasks().stream().flatMap(other -> of(other).stream()).toList();
        return of(task).stream().allMatch(wanted -> run.stream().anyMatch(each -> each.includes(wanted)));
    }

    private boolean includes(TestSelection other) {
        if (OTHER_BUILD_SYSTEM.matcher(other.program).matches() && !program.equals(other.program)) {
            return true;
        }
        // Cargo runs every test unless an argument narrows it, but compiles only the features that are turned on.
        boolean narrowed = program.equals("cargo")
                && arguments.stream().allMatch(word -> word.matches("test|--workspace|" + FEATURES))
                && (arguments.contains(FEATURES) || !other.arguments.contains(FEATURES));
        return program.equals(other.program)
                && folder.equals(other.folder)
                && (narrowed || arguments.equals(other.arguments));
    }

    private static List<TestSelection> of(Task task) {
        return task.activities().stream()
                .filter(activity -> activity.is(Kind.TEST))
                .map(activity -> of(activity, task.step()))
                .toList();
    }

    private static TestSelection of(CommandActivity activity, ScriptStep step) {
        Set<String> arguments = new TreeSet<>();
        List<String> words = activity.words();
        for (int index = 1; index < words.size(); index++) {
            String word = words.get(index);
            if (word.matches("--(all-)?features(=.*)?")) {
                arguments.add(FEATURES);
            }
            if (IRRELEVANT_OPTION_WITH_VALUE.matcher(word).matches()
                    && index + 1 < words.size()
                    && !words.get(index + 1).startsWith("-")) {
                index++;
            } else if (selectsTests(word)) {
                arguments.add(word.replaceFirst("^\\./|/$", ""));
            }
        }
        step.env().forEach((name, value) -> {
            if (name.matches("TOXENV|.*(SUITE|SHARD|TEST_GROUP).*")
                    && !IRRELEVANT_ARGUMENT.matcher(value).matches()) {
                arguments.add(name + "=" + value);
            }
        });
        return new TestSelection(activity.folder(), words.get(0), arguments);
    }

    private static boolean selectsTests(String word) {
        String option = word.startsWith("-P") ? word : word.replaceFirst("=.*", "");
        return word.startsWith("-")
                ? SELECTING_OPTION.matcher(option).matches()
                : !IRRELEVANT_ARGUMENT.matcher(word).matches();
    }
}
